// Gets every call wrong in each way that can be detected. It prints only what it did not expect.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <billet.h>

static int failures;

static void expect(billet_error *error, billet_error_code code, const char *cause, int line) {
    if (error ? error->code != code || !strstr(error->message, cause) : code != 0) {
        fprintf(stderr, "line %d: got %u, \"%s\"\n", line, error ? error->code : 0, error ? error->message : "");
        failures++;
    }
    billet_error_free(error);
}

#define FAILS(call, code, cause) expect(call, BILLET_ERROR_##code, cause, __LINE__)
#define WORKS(call) expect(call, 0, "", __LINE__)
#define IS_NULL(call, name) FAILS(call, ARGUMENT, "`" name "` is null")
#define NOT_UTF8(call, name) FAILS(call, ARGUMENT, "`" name "` is not UTF-8")
#define UNKNOWN(call) FAILS(call, ARGUMENT, "none of its constants")

static const char LATIN_1[] = "caf\xe9.json";
static const billet_dimension DIMENSION = {"depth", 1};

// No call that fails may write to these.
static billet_engine *no_engine;
static billet_part *no_part;
static billet_bytes *no_bytes;
static billet_mesh *no_mesh;
static billet_results *no_results;

// A half disc, whose pieces can be spoilt one at a time.
typedef struct {
    billet_curve curves[2];
    billet_loop loop;
    billet_face face;
    billet_step step;
} Steps;

static Steps steps;

static Steps *fresh_steps(void) {
    steps = (Steps){
        {{.kind = BILLET_CURVE_LINE, .end = {10, 0}}, {.kind = BILLET_CURVE_ARC, .start = {10, 0}, .bulge = 1}},
        {steps.curves, 2},
        {&steps.loop, 1},
        {.plane = {.x_axis = {1, 0, 0}, .normal = {0, 0, 1}}, .span = {0, 2}, .faces = &steps.face, .face_count = 1}};
    return &steps;
}

#define STEPS_WITH(change) (fresh_steps()->change, billet_part_from_steps(NULL, &steps.step, 1, &no_part))

static void wrong_steps(void) {
    IS_NULL(billet_part_from_steps(NULL, NULL, 1, &no_part), "steps");
    IS_NULL(billet_part_from_steps(NULL, &fresh_steps()->step, 1, NULL), "part");
    NOT_UTF8(billet_part_from_steps(LATIN_1, &steps.step, 1, &no_part), "name");
    FAILS(billet_part_from_steps(NULL, &steps.step, SIZE_MAX, &no_part), LIMIT, "steps");
    FAILS(billet_part_from_steps(NULL, NULL, 0, &no_part), INVALID_PART, "");
    NOT_UTF8(STEPS_WITH(step.label = LATIN_1), "step.label");
    UNKNOWN(STEPS_WITH(step.operation = 3));
    UNKNOWN(STEPS_WITH(curves[1].kind = 3));
    IS_NULL(STEPS_WITH(step.faces = NULL), "step.faces");
    IS_NULL(STEPS_WITH(face.loops = NULL), "face.loops");
    IS_NULL(STEPS_WITH(loop.curves = NULL), "loop.curves");
    FAILS(STEPS_WITH(step.face_count = SIZE_MAX), LIMIT, "step.faces");
    FAILS(STEPS_WITH(face.loop_count = SIZE_MAX), LIMIT, "face.loops");
    FAILS(STEPS_WITH(loop.curve_count = SIZE_MAX), LIMIT, "loop.curves");
    FAILS(STEPS_WITH(step.face_count = 0), INVALID_PART, "step 1");
    FAILS(STEPS_WITH(face.loop_count = 0), INVALID_PART, "no boundary");
    FAILS(STEPS_WITH(loop.curve_count = 0), INVALID_PART, "no curves");
    FAILS(STEPS_WITH(loop.curve_count = 1), INVALID_PART, "open loop");
    FAILS(STEPS_WITH(curves[0].end[1] = NAN), INVALID_PART, "open loop");
    FAILS(STEPS_WITH(curves[1].kind = BILLET_CURVE_CIRCLE), INVALID_PART, "circle");
    FAILS(STEPS_WITH(curves[1].bulge = INFINITY), INVALID_PART, "step 1");
    FAILS(STEPS_WITH(step.span[1] = 0), INVALID_PART, "step 1");
    FAILS(STEPS_WITH(step.plane.normal[2] = 0), INVALID_PART, "step 1");
    FAILS(STEPS_WITH(step.plane.origin[0] = NAN), INVALID_PART, "step 1");
}

static void wrong_files(const billet_part *part) {
    IS_NULL(billet_part_from_bytes(NULL, 2, &no_part), "data");
    IS_NULL(billet_part_from_bytes("{}", 2, NULL), "part");
    FAILS(billet_part_from_bytes(NULL, 0, &no_part), FORMAT, "");
    FAILS(billet_part_from_bytes("{}", 2, &no_part), FORMAT, "");
    FAILS(billet_part_from_bytes("{}", SIZE_MAX, &no_part), LIMIT, "data");
    IS_NULL(billet_part_load(NULL, &no_part), "path");
    IS_NULL(billet_part_load("absent.json", NULL), "part");
    NOT_UTF8(billet_part_load(LATIN_1, &no_part), "path");
    FAILS(billet_part_load("absent.json", &no_part), IO, "absent.json");
    IS_NULL(billet_part_save(NULL, "part.json", NULL), "part");
    IS_NULL(billet_part_save(part, NULL, NULL), "path");
    NOT_UTF8(billet_part_save(part, LATIN_1, NULL), "path");
    NOT_UTF8(billet_part_save(part, "part.json", LATIN_1), "format");
    FAILS(billet_part_save(part, "part.doc", NULL), ARGUMENT, "no format");
    FAILS(billet_part_save(part, "absent/part.stl", NULL), IO, "absent/part.stl");
    IS_NULL(billet_part_to_bytes(NULL, "stl", &no_bytes), "part");
    IS_NULL(billet_part_to_bytes(part, NULL, &no_bytes), "format");
    IS_NULL(billet_part_to_bytes(part, "stl", NULL), "bytes");
    FAILS(billet_part_to_bytes(part, "doc", &no_bytes), ARGUMENT, "no format");
}

static void wrong_questions(const billet_part *part) {
    const billet_contents *contents;
    billet_measures measures;
    billet_topology topology;
    double value;
    IS_NULL(billet_part_copy(NULL, &no_part), "part");
    IS_NULL(billet_part_copy(part, NULL), "copy");
    IS_NULL(billet_part_contents(NULL, &contents), "part");
    IS_NULL(billet_part_contents(part, NULL), "contents");
    IS_NULL(billet_part_measure(NULL, &measures), "part");
    IS_NULL(billet_part_measure(part, NULL), "measures");
    IS_NULL(billet_part_topology(NULL, &topology), "part");
    IS_NULL(billet_part_topology(part, NULL), "topology");
    IS_NULL(billet_part_mesh(NULL, BILLET_DETAIL_FINE, &no_mesh), "part");
    IS_NULL(billet_part_mesh(part, BILLET_DETAIL_FINE, NULL), "mesh");
    UNKNOWN(billet_part_mesh(part, 2, &no_mesh));
    IS_NULL(billet_part_picture(NULL, 8, 8, &no_bytes), "part");
    IS_NULL(billet_part_picture(part, 8, 8, NULL), "png");
    FAILS(billet_part_picture(part, 0, UINT32_MAX, &no_bytes), LIMIT, "pixels");
    IS_NULL(billet_part_with_dimensions(NULL, &DIMENSION, 1, &no_part), "part");
    IS_NULL(billet_part_with_dimensions(part, NULL, 1, &no_part), "dimensions");
    IS_NULL(billet_part_with_dimensions(part, &DIMENSION, 1, NULL), "changed");
    IS_NULL(billet_part_with_dimensions(part, &(billet_dimension){.name = NULL}, 1, &no_part), "dimension.name");
    NOT_UTF8(billet_part_with_dimensions(part, &(billet_dimension){.name = LATIN_1}, 1, &no_part), "dimension.name");
    FAILS(billet_part_with_dimensions(part, &DIMENSION, 1, &no_part), ARGUMENT, "depth");
    IS_NULL(billet_parse_quantity(NULL, BILLET_QUANTITY_AREA, &value), "typed");
    IS_NULL(billet_parse_quantity("1", BILLET_QUANTITY_AREA, NULL), "value");
    NOT_UTF8(billet_parse_quantity("1 cm\xb2", BILLET_QUANTITY_AREA, &value), "typed");
    UNKNOWN(billet_parse_quantity("1", 5, &value));
    FAILS(billet_parse_quantity("1 kg", BILLET_QUANTITY_AREA, &value), ARGUMENT, "a mass");
}

#define ENGINE_WITH(...) billet_engine_new(&(billet_options){.size = sizeof(billet_options), __VA_ARGS__}, &no_engine)

static void wrong_options(void) {
    IS_NULL(billet_engine_new(NULL, NULL), "engine");
    const size_t sizes[] = {0, sizeof(size_t), sizeof(billet_options) + 8, SIZE_MAX};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        FAILS(billet_engine_new(&(billet_options){.size = sizes[i]}, &no_engine), ARGUMENT, "options.size");
    }
    UNKNOWN(ENGINE_WITH(.device = 3));
    UNKNOWN(ENGINE_WITH(.sampler = UINT32_MAX));
    NOT_UTF8(ENGINE_WITH(.models = LATIN_1), "options.models");
    NOT_UTF8(ENGINE_WITH(.runtime = LATIN_1), "options.runtime");
    FAILS(ENGINE_WITH(.threads = UINT32_MAX), LIMIT, "threads");
    FAILS(ENGINE_WITH(.steps = UINT32_MAX), ARGUMENT, "steps");
    FAILS(ENGINE_WITH(.beliefs = UINT32_MAX), ARGUMENT, "(m)");
    FAILS(ENGINE_WITH(.calibration = UINT32_MAX), ARGUMENT, "(H)");
    FAILS(ENGINE_WITH(.guidance = &(double){NAN}), ARGUMENT, "guidance");
    FAILS(ENGINE_WITH(.runtime = "absent"), RUNTIME, "absent");
    FAILS(ENGINE_WITH(.models = "absent"), BUNDLE, "absent");
}

static bool stop(void *context, double fraction) {
    (void)context, (void)fraction;
    return false;
}

#define RUN(...) billet_engine_run(engine, &(billet_request){.size = sizeof(billet_request), __VA_ARGS__}, &no_results)

static void wrong_requests(const billet_engine *engine, const billet_part *part) {
    const billet_info *info;
    IS_NULL(billet_engine_info(NULL, &info), "engine");
    IS_NULL(billet_engine_info(engine, NULL), "info");
    const double figure = 1000;
    const billet_request sound = {.size = sizeof sound, .volume_mm3 = &figure};
    IS_NULL(billet_engine_run(NULL, &sound, &no_results), "engine");
    IS_NULL(billet_engine_run(engine, NULL, &no_results), "request");
    IS_NULL(billet_engine_run(engine, &sound, NULL), "results");
    FAILS(billet_engine_run(engine, &(billet_request){.size = sizeof sound - 8}, &no_results), ARGUMENT, "request.size");
    UNKNOWN(RUN(.job = 4));
    IS_NULL(RUN(.job = BILLET_JOB_TEXT), "request.words");
    NOT_UTF8(RUN(.job = BILLET_JOB_TEXT, .words = LATIN_1), "request.words");
    IS_NULL(RUN(.job = BILLET_JOB_EDIT, .words = "thicker"), "request.part");
    FAILS(RUN(.volume_mm3 = &figure, .words = "a plate"), ARGUMENT, "no use");
    FAILS(RUN(.job = BILLET_JOB_TEXT, .words = "thicker", .part = part), ARGUMENT, "no use");
    const double nowhere[3] = {0, 0, NAN};
    FAILS(RUN(.job = BILLET_JOB_EDIT, .words = "thicker", .part = part, .selection = nowhere), ARGUMENT, "selection");
    FAILS(RUN(.volume_mm3 = &(double){0}), ARGUMENT, "volume");
    FAILS(RUN(.area_mm2 = &(double){NAN}), ARGUMENT, "area");
    FAILS(RUN(.area_mm2 = &(double){1}, .volume_mm3 = &figure), REFUSED, "sphere");
    FAILS(RUN(.volume_mm3 = &figure, .progress = stop), CANCELLED, "cancelled");
}

static void replace_itself(void *calls, billet_log_level level, const char *message) {
    (void)level, (void)message;
    ++*(int *)calls;
    FAILS(billet_set_log(NULL, NULL, 0), ARGUMENT, "inside itself");
}

int main(void) {
    int log_calls = 0;
    UNKNOWN(billet_set_log(replace_itself, NULL, 0));
    UNKNOWN(billet_set_log(replace_itself, NULL, 6));
    WORKS(billet_set_log(replace_itself, &log_calls, BILLET_LOG_DEBUG));
    billet_engine *engine = NULL;
    WORKS(billet_engine_new(NULL, &engine));
    WORKS(billet_set_log(NULL, NULL, 0));
    billet_part *part = NULL;
    WORKS(billet_part_from_steps(NULL, &fresh_steps()->step, 1, &part));

    wrong_steps();
    wrong_files(part);
    wrong_questions(part);
    wrong_options();
    wrong_requests(engine, part);

    billet_part_free(part);
    billet_engine_free(engine);
    if (no_engine || no_part || no_bytes || no_mesh || no_results) return 2;
    billet_engine_free(NULL);
    billet_part_free(NULL);
    billet_bytes_free(NULL);
    billet_mesh_free(NULL);
    billet_results_free(NULL);
    billet_error_free(NULL);
    return failures || !log_calls;
}
