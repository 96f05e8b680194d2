// Makes parts in all three ways, with no window, and saves them in the working folder.
//
//     cc headless.c $(pkg-config --cflags --libs billet) -Wl,-rpath,$(pkg-config --variable=libdir billet) -o headless

#include <stdio.h>
#include <stdlib.h>

#include <billet.h>

// A real host would show the message and carry on.
static void check(billet_error *error) {
    if (!error) return;
    fprintf(stderr, "error: %s\n", error->message);
    billet_error_free(error);
    exit(EXIT_FAILURE);
}

static void on_log(void *context, billet_log_level level, const char *message) {
    fprintf(context, "%s: %s\n", level == BILLET_LOG_ERROR ? "error" : "warning", message);
}

static void print_sentences(const char *heading, billet_sentences sentences) {
    for (size_t i = 0; i < sentences.count; i++) printf("  %s: %s\n", heading, sentences.items[i]);
}

static void save(billet_outcome outcome, const char *path) {
    check(billet_part_save(outcome.part, path, NULL));
    const billet_report *report = outcome.report;
    printf("%s: area %.1f mm2, volume %.1f mm3\n", path, report->area_mm2, report->volume_mm3);
    print_sentences("understood", report->understood);
    print_sentences("assumed", report->assumed);
    print_sentences("not met", report->unmet);
}

// A CAD system would make a sketch and an extrusion from each step.
static void print_steps(const billet_part *part) {
    static const char *const operations[] = {"adds", "cuts", "intersects"};
    const billet_contents *contents;
    check(billet_part_contents(part, &contents));
    for (size_t s = 0; s < contents->step_count; s++) {
        const billet_step *step = &contents->steps[s];
        size_t curves = 0;
        for (size_t f = 0; f < step->face_count; f++) {
            for (size_t l = 0; l < step->faces[f].loop_count; l++) curves += step->faces[f].loops[l].curve_count;
        }
        printf("  step %zu %s %zu curves, from %g to %g mm\n", s + 1, operations[step->operation], curves,
               step->span[0], step->span[1]);
    }
    for (size_t d = 0; d < contents->dimension_count; d++) {
        printf("  %s = %g mm\n", contents->dimensions[d].name, contents->dimensions[d].value);
    }
}

static void from_targets(const billet_engine *engine) {
    double area, volume;
    check(billet_parse_quantity("60 cm2", BILLET_QUANTITY_AREA, &area));
    check(billet_parse_quantity("12 cm3", BILLET_QUANTITY_VOLUME, &volume));
    billet_request request = {
        .size = sizeof request, .job = BILLET_JOB_GENERATE, .area_mm2 = &area, .volume_mm3 = &volume, .count = 4};
    billet_results *results;
    check(billet_engine_run(engine, &request, &results));
    for (size_t i = 0; i < results->count; i++) {
        char path[40];
        snprintf(path, sizeof path, "part-%zu.stl", i + 1);
        save(results->outcomes[i], path);
    }
    billet_results_free(results);
}

static void from_words(const billet_engine *engine) {
    billet_request text = {
        .size = sizeof text, .job = BILLET_JOB_TEXT, .words = "80 x 40 x 6 mm plate with a 10 mm hole in the centre"};
    billet_results *plate;
    check(billet_engine_run(engine, &text, &plate));
    save(plate->outcomes[0], "plate.json");

    billet_request edit = {
        .size = sizeof edit, .job = BILLET_JOB_EDIT, .part = plate->outcomes[0].part, .words = "make the hole 12 mm"};
    billet_results *edited;
    check(billet_engine_run(engine, &edit, &edited));
    save(edited->outcomes[0], "edited.json");
    print_steps(edited->outcomes[0].part);

    billet_results_free(edited);
    billet_results_free(plate);
}

int main(void) {
    check(billet_set_log(on_log, stderr, BILLET_LOG_WARNING));
    billet_engine *engine;
    check(billet_engine_new(NULL, &engine));
    from_targets(engine);
    from_words(engine);
    billet_engine_free(engine);
    return EXIT_SUCCESS;
}
