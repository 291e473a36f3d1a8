# The report's figures on an R device. The library lays them out as shapes, in points from the top left.

ps_figures <- function(x) {
  execute_call("figures", list(), "ps_figures()", results = as_plain_results(x))$results$tables$figures
}

# `scale` is the size on the device of one point of the figure, in points.
make_shape_grob <- function(shape, scale) {
  to_length <- function(values) grid::unit(values * scale, "bigpts")
  make_stroke <- function() {
    grid::gpar(
      col = shape$colour, fill = shape$fill, lwd = shape$line_width * scale * 96 / 72,
      lty = if (shape$is_dashed) "44" else 1, lineend = "butt"
    )
  }
  x <- grid::unit(shape$x, "native")
  y <- grid::unit(shape$y, "native")
  switch(shape$kind,
    lines = grid::polylineGrob(x, y, id.lengths = shape$path_lengths, gp = make_stroke()),
    polygons = grid::polygonGrob(x, y, id.lengths = shape$path_lengths, gp = make_stroke()),
    dots = grid::circleGrob(x, y, to_length(shape$radius), gp = grid::gpar(col = NA, fill = shape$colour)),
    text = grid::textGrob(encode_for_device(shape$text), x, y,
      hjust = shape$alignment, vjust = 0, rot = shape$angle,
      gp = grid::gpar(
        col = shape$colour, fontsize = shape$font_size * scale, fontface = if (shape$is_bold) "bold" else "plain"
      )
    ),
    image = grid::rasterGrob(
      matrix(sprintf("#%06x", shape$pixels), ncol = shape$pixel_column_count, byrow = TRUE), x, y,
      to_length(shape$width), to_length(shape$height),
      interpolate = FALSE
    )
  )
}

# The fonts of pdf() and postscript() cover only Latin-1.
encode_for_device <- function(text) {
  if (!names(grDevices::dev.cur()) %in% c("pdf", "postscript")) return(text)
  iconv(iconv(text, "UTF-8", "latin1//TRANSLIT", sub = "?"), "latin1", "UTF-8")
}

plot.progsig_results <- function(x, figure = NULL, ..., newpage = TRUE) {
  if (!is.null(figure) && !(is.character(figure) && length(figure) == 1)) {
    stop_with_error("`figure` must be one of the names that ps_figures() lists.")
  }
  drawing <- execute_call("figure", list(name = figure), "plot()", results = as_plain_results(x))$figure
  if (newpage) grid::grid.newpage()
  full_extent <- grid::unit(1, "npc")
  scale <- min(
    grid::convertWidth(full_extent, "bigpts", TRUE) / drawing$width,
    grid::convertHeight(full_extent, "bigpts", TRUE) / drawing$height
  )
  viewport <- grid::viewport(
    width = grid::unit(drawing$width * scale, "bigpts"), height = grid::unit(drawing$height * scale, "bigpts"),
    xscale = c(0, drawing$width), yscale = c(drawing$height, 0)
  )
  children <- do.call(grid::gList, lapply(drawing$shapes, make_shape_grob, scale))
  grob <- grid::gTree(children = children, vp = viewport)
  grid::grid.draw(grob)
  invisible(grob)
}
