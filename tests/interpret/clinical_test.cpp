// The interpretation of outcomes, samples and clinical variables, on simulated patients.
#include <algorithm>

#include "core/format.hpp"
#include "core/names.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "interpret/event_coding.hpp"
#include "io/formats/formats.hpp"
#include "io/sample_ids.hpp"
#include "study/jobs/draft.hpp"
#include "support/cohort_fixture.hpp"

namespace progsig::testing {
namespace {
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using NamedColumns = std::vector<std::pair<std::string, Names>>;

/// Patients whose hazard is multiplied by exp(`stage_effect`) per stage, with independent censoring.
struct ClinicalStudy : CohortFiles {
    Names ids;
    Names days;
    Names stages;
    Names ages;
    Survival expected;

    explicit ClinicalStudy(size_t patient_count = 80, std::uint64_t seed = 1, double stage_effect = 0) {
        Random random(seed, "clinical study");
        for (size_t i = 0; i < patient_count; ++i) {
            const double event_day = -2000 * std::log(random.draw_uniform()) / std::exp(stage_effect * (i % 4 - 1.5));
            const double censoring_day = 3600 * random.draw_uniform();
            const double day = 10 + std::round(std::min(event_day, censoring_day));
            ids.push_back(format_text("P{:03}", i));
            days.push_back(format_text("{}", day));
            stages.push_back(Names{"I", "II", "III", "IV"}[i % 4]);
            ages.push_back(std::to_string(40 + i % 45));
            expected.time.push_back(day / 365.25);
            expected.event.push_back(event_day <= censoring_day);
        }
    }

    [[nodiscard]] Names repeat_cell(const std::string& cell) const { return Names(ids.size(), cell); }
    [[nodiscard]] Names select_by_status(Names with_event, const Names& censored) const {
        for (size_t i = 0; i < ids.size(); ++i)
            if (expected.event[i] == 0) with_event[i] = censored[i];
        return with_event;
    }
    [[nodiscard]] Names encode_events(const std::string& event, const std::string& censored) const {
        return select_by_status(repeat_cell(event), repeat_cell(censored));
    }
    [[nodiscard]] Names get_event_days() const { return select_by_status(days, repeat_cell("NA")); }
    [[nodiscard]] Names get_censored_days() const { return select_by_status(repeat_cell("NA"), days); }

    static std::string format_matrix(const Names& samples) {
        std::string text = "gene\t" + join_strings(samples, "\t");
        for (const char* gene : {"TP53", "MYC"}) {
            text += format_text("\n{}", gene);
            for (size_t i = 0; i < samples.size(); ++i) text += format_text("\t{}.5", 3 + i % 7);
        }
        return text + '\n';
    }
    static std::string format_columns(const NamedColumns& columns, const Indices& row_order = {}) {
        std::string text;
        for (const auto& [name, cells] : columns) text += (text.empty() ? "" : "\t") + name;
        for (const size_t row : row_order.empty() ? make_index_range(columns[0].second.size()) : row_order)
            for (size_t j = 0; j < columns.size(); ++j) text += (j == 0 ? '\n' : '\t') + columns[j].second[row];
        return text + '\n';
    }
    Cohort load_columns(NamedColumns columns, const std::string& keys) {
        columns.insert(columns.begin(), {"id", ids});
        return load_from_tables(format_matrix(ids), format_columns(columns), keys);
    }
    Cohort load_event_column(const std::string& name, const Names& cells, NamedColumns others = {},
                             const std::string& keys = {}) {
        append(others, NamedColumns{{"surv_days", days}, {name, cells}});
        return load_columns(others, format_text("time = 'surv_days'\nevent = '{}'\n{}", name, keys));
    }
    [[nodiscard]] bool has_expected_outcome(const Cohort& cohort) const {
        const Survival& actual = cohort.endpoints.at(0).survival;
        return actual.event == expected.event && are_all_near(actual.time, expected.time, 1e-9);
    }
    [[nodiscard]] std::string get_evidence(const std::string& decision) const {
        return results.table("interpretation").filter_rows("decision", decision).get_string(0, "evidence");
    }
};

TEST(EventCoding, ReadsCodingStatedInHeader) {
    ClinicalStudy study;
    for (const Names& variant : std::vector<Names>{{"Censor (alive=0; dead=1)", "1", "0"},
                                                   {"Censor..alive.1..dead.0.", "0", "1"},
                                                   {"status [1: censored, 2: death]", "2", "1"},
                                                   {"status (0=death)", "0", "1"},
                                                   {"outcome 1=alive", "0", "1"},
                                                   {"death (1=no, 2=yes)", "2", "1"},
                                                   {"state (0 = DOD; 1 = alive):ch1", "0", "1"},
                                                   {"relapse (0=relapse, 1=no relapse)", "0", "1"}})
        EXPECT_TRUE(study.has_expected_outcome(
            study.load_event_column(variant[0], study.encode_events(variant[1], variant[2]))))
            << variant[0];
    EXPECT_THAT(study.get_evidence("survival event"), HasSubstr("states the coding"));
}

TEST(EventCoding, ReadsFlagWhoseNameStatesTheEvent) {
    ClinicalStudy study;
    for (const char* name : {"OS", "e.dmfs", "fustat", "death.1", "OSstatus", "Disease Free Status", "recurrence"})
        EXPECT_TRUE(study.has_expected_outcome(study.load_event_column(name, study.encode_events("1", "0")))) << name;
}

TEST(EventCoding, RejectsFlagWhoseNameDoesNotStateTheEvent) {
    ClinicalStudy study;
    for (const char* name : {"censorship", "OS_CNSR", "overall_survival", "event_free", "is_alive", "outcome", "x7",
                             "censored (1=yes)", "dead/alive (1/0)"}) {
        const Names cells = study.encode_events("0", "1");
        EXPECT_ERROR(study.load_event_column(name, cells), InputError, "event_value = ");
        EXPECT_TRUE(study.has_expected_outcome(study.load_event_column(name, cells, {}, "event_value = 0"))) << name;
    }
}

TEST(EventCoding, OtherDeathColumnSettlesOrContradictsCoding) {
    ClinicalStudy study;
    for (const auto& other : NamedColumns{{"last_state", study.encode_events("Died of Disease", "Living")},
                                          {"date_of_death", study.encode_events("2011-03-04", "")},
                                          {"cause.of.death", study.encode_events("cancer", "NA")},
                                          {"deceased", study.encode_events("yes", "no")}}) {
        for (const Names& codes : {Names{"0", "1"}, Names{"1", "0"}, Names{"2", "1"}, Names{"D", "A"}})
            EXPECT_TRUE(study.has_expected_outcome(
                study.load_event_column("flag", study.encode_events(codes[0], codes[1]), {other})));
        EXPECT_THAT(study.get_evidence("survival event"), HasSubstr(other.first + "' in 80 of 80"));
        EXPECT_ERROR(study.load_event_column("status", study.encode_events("0", "1"), {other}), InputError,
                     "the opposite coding agrees");
    }
}

TEST(EventCoding, RejectsCodingThatStageOrMetastasisContradicts) {
    ClinicalStudy study(400, 1, 0.7);
    Names metastasis = study.stages;
    for (std::string& cell : metastasis) cell = cell == "IV" ? "pM1a" : "M0";
    for (const auto& severity : NamedColumns{{"tumor_stage", study.stages}, {"m", metastasis}}) {
        EXPECT_ERROR(study.load_event_column("status", study.encode_events("0", "1"), {severity}), InputError,
                     "the coding is in doubt");
        EXPECT_TRUE(
            study.has_expected_outcome(study.load_event_column("status", study.encode_events("1", "0"), {severity})));
    }
    ClinicalStudy protective(400, 1, -0.7);
    const Names words = protective.encode_events("Dead", "Alive");
    const NamedColumns stage{{"stage", protective.stages}};
    EXPECT_ERROR(protective.load_event_column("status", words, stage), InputError, "longer survival");
    EXPECT_TRUE(
        protective.has_expected_outcome(protective.load_event_column("status", words, stage, "event_value = 'Dead'")));
}

TEST(EventCoding, StageUnrelatedToOutcomeRarelyCausesRejection) {
    size_t rejection_count = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        const ClinicalStudy study(30 + seed % 200, seed);
        TextTable table{"c.tsv"};
        table.add_column("status", study.encode_events("1", "0"));
        table.add_column("stage", study.stages);
        try {
            validate_event_direction(table, table.columns[0], infer_event_coding(table, table.columns[0], {}),
                                     study.expected.time);
        } catch (const InputError&) {
            ++rejection_count;
        }
    }
    EXPECT_LE(rejection_count, 2U);  // 0.26 are expected
}

TEST(EventCoding, RenamedRecodedAndReorderedTableGivesCleanResultOrRejection) {
    const Names names{"status", "censor", "OS", "alive", "survival", "event", "flag", "vital_status", "cens"};
    const std::vector<Names> codings{{"1", "0"}, {"0", "1"}, {"2", "1"}, {"no", "yes"}, {"Dead", "Alive"}};
    size_t accepted_count = 0;
    for (std::uint64_t seed = 0; seed < names.size() * codings.size(); ++seed) {
        ClinicalStudy study(50, seed);
        Random random(seed, "order");
        const std::string& name = names[seed % names.size()];
        const Names& codes = codings[seed % codings.size()];
        const NamedColumns columns{{"id", study.ids},
                                   {"os_days", study.days},
                                   {name, study.encode_events(codes[0], codes[1])},
                                   {"year_of_death", study.encode_events("2012", "NA")}};
        Indices column_order = random.draw_sample(4, 4);
        try {
            EXPECT_TRUE(study.has_expected_outcome(study.load_from_tables(
                study.format_matrix(study.ids),
                study.format_columns(select_elements(columns, column_order), random.draw_sample(50, 50)),
                format_text("time = 'os_days'\nevent = '{}'", name))))
                << name << " " << codes[0];
            ++accepted_count;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), HasSubstr("event_value = "));
        }
    }
    EXPECT_EQ(accepted_count, 37U);  // all but the two inverted flags under the four names that state the event
}

TEST(FollowUp, CombinesTimesToEventAndToLastContact) {
    ClinicalStudy study;
    const Names earlier_contact = study.select_by_status(study.repeat_cell("5"), study.days);
    for (const Names& names :
         {Names{"days_to_death", "days_to_last_follow_up"}, Names{"death_days_to", "last_contact_days_to"},
          Names{"x_DeathDays", "x_days_to_last_fu"}})
        for (const std::string& time : {names[0], names[1], std::string("os_days")})
            EXPECT_TRUE(
                study.has_expected_outcome(study.load_columns({{"state", study.encode_events("dead", "alive")},
                                                               {"death_year", study.encode_events("2012", "")},
                                                               {names[0], study.get_event_days()},
                                                               {names[1], earlier_contact}},
                                                              format_text("time = '{}'\nevent = 'state'", time))))
                << time;
    EXPECT_TRUE(study.has_expected_outcome(study.load_columns({{"relapse", study.encode_events("1", "0")},
                                                               {"days_to_relapse", study.get_event_days()},
                                                               {"followup_days", study.days}},
                                                              "time = 'days_to_relapse'\nevent = 'relapse'")));
}

TEST(FollowUp, RejectsTimesMissingByStatusUnlessKeepExcludesThem) {
    ClinicalStudy study;
    const std::string keys = "time = 'tt_days'\nevent = 'event'\n";
    for (const Names& days : {study.get_event_days(), study.get_censored_days(),
                              study.select_by_status(study.days, study.repeat_cell("0"))}) {
        const NamedColumns columns{{"tt_days", days}, {"event", study.encode_events("1", "0")}};
        EXPECT_ERROR(study.load_columns(columns, keys), InputError, "keep = ");
        EXPECT_LT(study.load_columns(columns, keys + "keep = 'tt_days > 0'").patients.size(), 80U);
    }
    EXPECT_ERROR(study.load_columns({{"vital_status", study.encode_events("Dead", "Alive")},
                                     {"days_to_death", study.get_event_days()},
                                     {"days_to_last_follow_up", study.repeat_cell("'--")}},
                                    "time = 'os_days'\nevent = 'os_event'"),
                 InputError, "follow_up.tsv");
    Names unrelated = study.days;
    for (size_t i = 0; i < unrelated.size(); i += 2) unrelated[i] = "NA";
    EXPECT_EQ(
        study.load_columns({{"tt_days", unrelated}, {"event", study.encode_events("1", "0")}}, keys).patients.size(),
        40U);
}

TEST(FollowUp, ResolvesVisitsInAnyOrderToFirstEventOrLastContact) {
    ClinicalStudy study(30);
    NamedColumns columns{{"id", study.ids}, {"rfs_days", study.days}, {"rfs_event", study.encode_events("1", "0")}};
    for (const char* day : {"3", "9000"}) {
        append(columns[0].second, study.ids);
        append(columns[1].second, study.select_by_status(study.repeat_cell(day), study.repeat_cell("7")));
        append(columns[2].second, study.encode_events(day[0] == '3' ? "0" : "1", "0"));
    }
    for (std::uint64_t seed = 0; seed < 5; ++seed)
        EXPECT_TRUE(study.has_expected_outcome(study.load_from_tables(
            study.format_matrix(study.ids), study.format_columns(columns, Random(seed, "order").draw_sample(90, 90)),
            "time = 'rfs_days'\nevent = 'rfs_event'")));
}

Names load_tumour_names(const NamedColumns& labels) {
    const Names samples{"A", "B", "C", "D"};
    NamedColumns columns{{"id", samples}, {"patient id:ch1", {"1", "1", "2", "2"}}};
    append(columns, labels);
    return CohortFiles()
        .load_from_tables(ClinicalStudy::format_matrix(samples), ClinicalStudy::format_columns(columns), "")
        .patients;
}

TEST(SampleRoles, FindsNormalsByColumnNameOrValues) {
    for (const Names& variant : std::vector<Names>{{"tissue.ch1", "adjacent", "liver"},
                                                   {"samples.tissue_type", "Normal", "Tumor"},
                                                   {"source_name_ch1", "normal mucosa", "CRC"},
                                                   {"tissue_ch2", "non-tumor", "tumor"},
                                                   {"group", "control", "adenocarcinoma"},
                                                   {"v17", "non-neoplastic lung", "primary tumour, control arm"}})
        EXPECT_THAT(load_tumour_names({{variant[0], {variant[1], variant[2], variant[2], variant[1]}}}),
                    ElementsAre("B", "C"))
            << variant[0];
}

TEST(SampleRoles, IgnoresNormalValuesThatAreNotTheSpecimen) {
    for (const NamedColumns& labels : std::vector<NamedColumns>{
             {{"pam50", {"Normal", "LumA", "Normal", "Basal"}}},
             {{"subtype", {"normal-like", "basal tumour", "normal-like", "basal tumour"}}},
             {{"arm", {"control", "treated", "control", "treated"}}},
             {{"family history", {"healthy", "cancer", "healthy", "cancer"}}},
             {{"tissue", Names(4, "tumor")}, {"tissue_ch2", {"normal", "pool", "normal", "pool"}}}})
        EXPECT_THAT(load_tumour_names(labels), ElementsAre("A", "C")) << labels[0].first;
    EXPECT_ERROR(load_tumour_names(
                     {{"a", {"normal", "tumor", "tumor", "normal"}}, {"b", {"tumor", "normal", "tumor", "normal"}}}),
                 InputError, "tissue = ");
}

TEST(SampleRoles, PrefersPrimaryToRecurrenceToMetastasis) {
    EXPECT_THAT(load_tumour_names({{"x", {"Recurrent Tumor", "Primary Tumor", "Primary Tumor", "Metastatic"}}}),
                ElementsAre("B", "C"));
    EXPECT_THAT(load_tumour_names({{"x", {"liver metastasis", "relapse", "Metastasis", "Tumor"}}}),
                ElementsAre("B", "D"));
}

TEST(SampleRoles, ParsesTargetBarcodes) {
    const auto parse = [](const char* id) { return parse_barcode(id).value(); };
    EXPECT_EQ(parse("target.20.pabgkn.09a.01r").get_patient_id(), "TARGET-20-PABGKN");
    EXPECT_TRUE(parse("TARGET-20-PABGKN-14A").is_normal());
    EXPECT_FALSE(parse("TARGET-20-PABGKN-40A").is_control());
    EXPECT_TRUE(parse("TARGET-20-PABGKN-09A").is_preferred_to(parse("TARGET-20-PABGKN-04A")));
    EXPECT_FALSE(parse_barcode("target_sample_01").has_value());
}

TEST(SampleIdentity, MatchesIdsWithCommonAffixOnEitherSide) {
    ClinicalStudy study(20);
    const auto load_ids = [&](const Names& samples, const Names& ids) {
        return study.load_from_tables(
            study.format_matrix(samples),
            study.format_columns({{"id", ids}, {"os_days", study.days}, {"os_event", study.encode_events("1", "0")}},
                                 Random(1, "order").draw_sample(20, 20)),
            "time = 'os_days'\nevent = 'os_event'");
    };
    for (const Names& affixes :
         {Names{"", "-tumor"}, Names{"RNA_", ""}, Names{"/data/run 1/", "_R1.bam"}, Names{"salmon/", "/quant.sf"}}) {
        Names renamed = study.ids;
        for (std::string& id : renamed) id = format_text("{}{}{}", affixes[0], id, affixes[1]);
        EXPECT_TRUE(study.has_expected_outcome(load_ids(renamed, study.ids))) << renamed[0];
        EXPECT_TRUE(study.has_expected_outcome(load_ids(study.ids, renamed))) << renamed[0];
    }
    Names numbers;
    Names numbered_samples;
    for (size_t i = 1; i <= 20; ++i) {
        numbers.push_back(std::to_string(i));
        numbered_samples.push_back("Sample_" + numbers.back());
    }
    EXPECT_ERROR(load_ids(numbered_samples, numbers), InputError, "none of its rows matches");
}

TEST(ClinicalValues, ReadsOpenEndedAgesAndMissingWords) {
    ClinicalStudy study;
    Names ages = study.ages;
    std::ranges::copy(Names{">89", "90+", "\u226590", "90 or older", "61 years", "unknow", "Not_Reported"},
                      ages.begin());
    const Cohort cohort = study.load_columns({{"Age at surgery (yrs)", ages}}, "");
    EXPECT_TRUE(are_all_near(Values(cohort.clinical_variables.at(0).values).first(8),
                             {90, 90, 90, 90, 61, missing, missing, 47}, 0));
    EXPECT_THAT(study.get_evidence("trait age"), HasSubstr("read as years in 5 cells"));
    EXPECT_THAT(study.load_columns({{"age", study.encode_events(">65", "<=65")}}, "traits = 'age'")
                    .clinical_variables.at(0)
                    .levels,
                ElementsAre("<=65", ">65"));
}

TEST(ClinicalValues, KeepsFrequentUnrecognisedLevelAndIgnoresAgeInDays) {
    ClinicalStudy study;
    Names stages = study.stages;
    std::fill_n(stages.begin(), 3, "limited");
    const Cohort cohort = study.load_columns({{"age_at_diagnosis", study.days}, {"uicc.stage", stages}}, "");
    ASSERT_THAT(get_names(cohort.clinical_variables), ElementsAre("stage"));
    EXPECT_EQ(cohort.clinical_variables[0].levels.size(), 5U);
    EXPECT_THAT(study.format_notes(), HasSubstr("taken as unordered"));
}

TEST(ClinicalValues, ReadsTableWithPatientsInColumns) {
    ClinicalStudy study;
    std::string text;
    for (const auto& [name, cells] : NamedColumns{{"Hybridization REF", study.ids},
                                                  {"vital_status", study.encode_events("1", "0")},
                                                  {"days_to_death", study.get_event_days()},
                                                  {"days_to_last_followup", study.get_censored_days()}})
        text += format_text("{}\t{}\n", name, join_strings(cells, "\t"));
    EXPECT_TRUE(study.has_expected_outcome(
        study.load_from_tables(study.format_matrix(study.ids), text, "time = 'os_days'\nevent = 'os_event'")));
    EXPECT_THAT(draft_cohorts({study.temp_directory.get_path("e.tsv"), study.temp_directory.get_path("c.tsv")}),
                HasSubstr("time = \"os_days\""));
}

TEST(ClinicalValues, KeepsRepeatedAndPunctuatedGeoKeys) {
    const TextTable table = parse_series_samples(
        "!Series_title\tx\n!Sample_geo_accession\tGSM1\n!Sample_characteristics_ch1\tdrug: a\n"
        "!Sample_characteristics_ch1\tdrug: b; dead (1: yes; 0: no): 1\n"
        "!Sample_characteristics_ch1\trelapse 1=yes; 0=no: 0\n",
        "series");
    EXPECT_THAT(get_names(table.columns),
                ElementsAre("geo_accession", "drug", "drug_2", "dead (1: yes; 0: no)", "relapse 1=yes; 0=no"));
    EXPECT_THAT(table.get_cells("drug_2"), ElementsAre("b"));
}

TEST(DraftInterpretation, ProposesOutcomeUnderUsualNames) {
    ClinicalStudy study(20);
    const std::string matrix = study.temp_directory.write_file("e.tsv", study.format_matrix(study.ids));
    for (const Names& pair : std::vector<Names>{{"t.rfs", "e.rfs"},
                                                {"PFStime", "PFSevent"},
                                                {"survtime", "cens"},
                                                {"time", "OS"},
                                                {"os.time:ch1", "vital status:ch1"},
                                                {"overall_survival_months", "overall_survival"},
                                                {"time_to_death", "died"},
                                                {"Follow-up (days)", "Event"}}) {
        const std::string draft =
            draft_cohorts({matrix, study.temp_directory.write_file(
                                       "c.tsv", study.format_columns({{"id", study.ids},
                                                                      {"year", study.repeat_cell("2011")},
                                                                      {"sex", study.repeat_cell("F")},
                                                                      {"stage", study.stages},
                                                                      {pair[0], study.days},
                                                                      {pair[1], study.encode_events("1", "0")}}))});
        EXPECT_THAT(draft, HasSubstr("\ntime = " + format_toml_string(pair[0])));
        EXPECT_THAT(draft, HasSubstr("\nevent = " + format_toml_string(pair[1])));
        EXPECT_EQ(draft.contains("# event_value"), is_one_of(pair[1], {"cens", "overall_survival"})) << pair[1];
    }
}

TEST(DraftInterpretation, DraftsSingleGeneTableAndTransposedMatrix) {
    ClinicalStudy study(20);
    NamedColumns columns{{"id", study.ids}, {"os_days", study.days}, {"os_event", study.encode_events("1", "0")}};
    const std::string clinical = study.temp_directory.write_file("c.tsv", study.format_columns(columns));
    const std::string transposed = study.temp_directory.write_file(
        "e.tsv", study.format_columns({{"id", study.ids}, {"f1", study.ages}, {"f2", study.ages}}));
    EXPECT_THAT(draft_cohorts({transposed, clinical}), HasSubstr("20 samples, 2 rows"));
    EXPECT_ERROR(draft_cohorts({clinical}), InputError, "none of these files");
    columns.emplace_back("MKI67", study.ages);
    EXPECT_THAT(draft_cohorts({study.temp_directory.write_file("one.tsv", study.format_columns(columns))}),
                HasSubstr("time = \"os_days\""));
}

TEST(DraftInterpretation, NamesMirnaAssayIfRecipeReadsIt) {
    const TemporaryDirectory directory;
    const std::string path = directory.write_file("m.tsv", "id\tA\tB\nhsa-miR-21-5p\t1.5\t2.5\n");
    EXPECT_THAT(draft_cohorts({path}), HasSubstr("\nexpression = "));
    EXPECT_THAT(draft_cohorts({path}, true), HasSubstr("\nmirna = "));
    EXPECT_THAT(draft_cohorts({path}, true), Not(HasSubstr("\nexpression = ")));
}
}  // namespace
}  // namespace progsig::testing
