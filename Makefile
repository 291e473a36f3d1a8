# make demo       installs what is missing, builds build/release/progsig and writes build/demo/report.html
# make test       the same, then the tests. With PROGSIG_DATA set to the real data sets, their tests run too
# make install    the program, its manual and the library, into PREFIX (by default ~/.local)
# make deb        build/progsig_VERSION_ARCH.deb
# make r-package  build/progsig_VERSION.tar.gz, the R package with the library's sources
# make r-check    the same, then R CMD check
# make lint       every linter
# The tools come from apt, or without apt or root from conda-forge: see scripts/with-tools.sh.
.PHONY: build demo test install staged deb r-package r-check lint
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= $(HOME)/.local
WITH_TOOLS := scripts/with-tools.sh
WITH_DATA := $(if $(PROGSIG_DATA),PROGSIG_DATA="$(abspath $(PROGSIG_DATA))")
WITH_STAGED := PROGSIG_PREFIX="$(CURDIR)/build/staged"

build:
	$(WITH_TOOLS) build cmake --preset release --log-level=WARNING
	$(WITH_TOOLS) build cmake --build --preset release --target progsig

demo: build
	build/release/progsig demo -o build/demo

test: demo
	$(WITH_TOOLS) build cmake --build --preset release
	$(WITH_DATA) $(WITH_TOOLS) test ctest --preset release -j $(JOBS)

install: build
	$(WITH_TOOLS) build cmake --install build/release --prefix "$(PREFIX)" >/dev/null
	@echo "Installed $(PREFIX)/bin/progsig"

staged:
	rm -rf build/staged
	$(MAKE) install PREFIX="$(CURDIR)/build/staged"

deb: build
	$(WITH_TOOLS) deb cpack --config build/release/CPackConfig.cmake -B build

r-package: staged
	rm -f build/progsig_*.tar.gz
	$(WITH_STAGED) $(WITH_TOOLS) r scripts/r-package.sh build

r-check: r-package
	$(WITH_STAGED) $(WITH_TOOLS) r scripts/r-package.sh check

lint:
	$(WITH_TOOLS) lint scripts/lint.sh
