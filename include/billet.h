// Billet: editable, dimensionally exact CAD parts from targets or words.
// SPDX-License-Identifier: Apache-2.0
//
// Errors     A function that can fail returns null on success, and otherwise an error to be freed with
//            billet_error_free. Its last argument receives the result, and is written only on success.
//            Billet never prints.
// Pointers   A null pointer is an error, unless the comment allows one or the function frees. An empty array may be
//            null. Any other pointer must be valid. Billet keeps none after a call, but for the log's callback and
//            context. Callbacks must not throw or jump out.
// Ownership  What comes back through a `T **` is yours to free, with that type's function. What comes back through a
//            `const T **`, or is reached through a field, lasts as long as its owner. Change none of it.
// Threads    Any function may be called from any thread. Threads may share an engine, a part or anything else, and
//            get the answers that they would get alone. Free a thing only once no other thread is using it.
// Text       All strings, paths included, are UTF-8 and end in a zero byte.
// Units      Lengths are in millimetres.

#ifndef BILLET_H
#define BILLET_H

// Made from src/capi by `cargo run -p billet-header`. Change it there.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Rises when a program built with an earlier header would no longer work. It is the number in the soname.
#define BILLET_ABI_VERSION 1

// Runs requests. Each network loads when a job first needs it, so keep one engine for the life of the host.
typedef struct billet_engine billet_engine;

// A solid, as the steps that build it. It never changes. Free each one that you make with billet_part_free.
typedef struct billet_part billet_part;

// A BILLET_ERROR_ value. Later releases may add more.
typedef uint32_t billet_error_code;

// Why a call failed.
typedef struct {
    billet_error_code code;
    // The cause, in words that a host can show as they are.
    const char *message;
} billet_error;

// A BILLET_QUANTITY_ value.
typedef uint32_t billet_quantity;

// A BILLET_DEVICE_ value.
typedef uint32_t billet_device;

// A BILLET_SAMPLER_ value.
typedef uint32_t billet_sampler;

// How to make an engine. Set `size`; in every other field, zero or null gives the default.
typedef struct {
    // sizeof(billet_options)
    size_t size;
    billet_device device;
    // Threads for the networks. The default is one for each core, up to four.
    uint32_t threads;
    // A folder of exported models, in place of the built-in ones.
    const char *models;
    // ONNX Runtime's library, or its folder. The default is ORT_DYLIB_PATH, or else the one near Billet's library.
    const char *runtime;
    // The flow's settings, which the next four fields change.
    billet_sampler sampler;
    // Steps of the flow.
    uint32_t steps;
    // The paper's m. With 1, unbiased inference is off.
    uint32_t beliefs;
    // The paper's H. With 1, calibrated estimation is off.
    uint32_t calibration;
    // Points to the power of the guidance network's density. With a power of 0, guided flow is off.
    const double *guidance;
} billet_options;

// What an engine runs on.
typedef struct {
    // The device in use: never BILLET_DEVICE_AUTO.
    billet_device device;
    uint32_t threads;
    // Why that device is in use.
    const char *device_reason;
    // ONNX Runtime's version, such as "1.28.0".
    const char *runtime_version;
    // The file that ONNX Runtime was loaded from.
    const char *runtime_library;
    // The folder of the models, or null if they are built in.
    const char *models;
} billet_info;

// A BILLET_LOG_ value.
typedef uint32_t billet_log_level;

// Hears one message, which lasts until it returns. It may be called from several threads at once.
typedef void (*billet_log_callback)(void *context, billet_log_level level, const char *message);

// A file's content. A zero byte that is not counted follows it, so text can be used as a string.
typedef struct {
    const uint8_t *data;
    size_t size;
} billet_bytes;

// A BILLET_OPERATION_ value.
typedef uint32_t billet_operation;

// `x_axis` and `normal` are unit vectors at right angles. The sketch's y axis is their cross product, normal by x.
typedef struct {
    double origin[3];
    double x_axis[3];
    double normal[3];
} billet_plane;

// A BILLET_CURVE_ value.
typedef uint32_t billet_curve_kind;

// A curve in sketch coordinates. Billet fills in every field that has a meaning for the kind, and reads only those
// that the kind is made from.
typedef struct {
    billet_curve_kind kind;
    double start[2];
    // The point halfway along.
    double middle[2];
    double end[2];
    double centre[2];
    double radius;
    // An arc's tan(sweep / 4), positive if it runs anticlockwise.
    double bulge;
} billet_curve;

// A closed chain that may run either way. Each curve ends within 0.000001 mm of the next one's start.
typedef struct {
    const billet_curve *curves;
    size_t curve_count;
} billet_loop;

// A region of a sketch. The first loop is its boundary and the rest are its holes.
typedef struct {
    const billet_loop *loops;
    size_t loop_count;
} billet_face;

// The union of some faces, extruded along their plane's normal and combined with the body so far.
typedef struct {
    // A name for people, such as "Bolt holes". Billet may give an empty one, and a host a null one.
    const char *label;
    billet_operation operation;
    billet_plane plane;
    // The lower and the upper offset from the plane, along its normal.
    double span[2];
    const billet_face *faces;
    size_t face_count;
} billet_step;

// A length that a user may change, such as "hole_diameter". The part's JSON also tells which numbers it drives.
typedef struct {
    const char *name;
    double value;
} billet_dimension;

// What a part is made of.
typedef struct {
    // It may be empty.
    const char *name;
    const billet_step *steps;
    size_t step_count;
    const billet_dimension *dimensions;
    size_t dimension_count;
    // False for a raw draw, or a part from a format that records no size. Its numbers are taken as millimetres.
    bool has_units;
} billet_contents;

// A BILLET_JOB_ value.
typedef uint32_t billet_job;

// Hears how much of a job is done, from 0 to 1, on the thread that runs it. It returns false to cancel.
typedef bool (*billet_progress_callback)(void *context, double fraction);

// One job. Set `size`, and leave zero or null in every field that the job does not use.
typedef struct {
    // sizeof(billet_request)
    size_t size;
    billet_job job;
    // How many different parts to return. Zero means one.
    uint32_t count;
    // The same seed gives the same parts.
    uint64_t seed;
    // Points to the surface area that the parts must have.
    const double *area_mm2;
    // Points to the volume that the parts must have.
    const double *volume_mm3;
    // The part or the change, in plain English.
    const char *words;
    // The part to edit, which is left as it is.
    const billet_part *part;
    // Points to x, y and z of a point on the feature that "this" means in an edit.
    const double *selection;
    billet_progress_callback progress;
    // Passed to `progress`.
    void *context;
} billet_request;

// Plain sentences for the user.
typedef struct {
    const char *const *items;
    size_t count;
} billet_sentences;

// How a part stands against the request.
typedef struct {
    // The part's measured area.
    double area_mm2;
    // The part's measured volume.
    double volume_mm3;
    // What the request was taken to mean.
    billet_sentences understood;
    // What the request left open, and what was chosen.
    billet_sentences assumed;
    // What was asked for and not built, and why. If there are none, the whole request was met.
    billet_sentences unmet;
} billet_report;

// A valid solid with its report. Only a draw of BILLET_JOB_RAW may have neither, and an error instead.
typedef struct {
    // To keep it after its results are freed, use billet_part_copy.
    const billet_part *part;
    const billet_report *report;
    const billet_error *error;
} billet_outcome;

// At least one outcome, best first. There may be fewer than were asked for, as when the words leave nothing open.
typedef struct {
    const billet_outcome *outcomes;
    size_t count;
} billet_results;

// A solid's size and place.
typedef struct {
    double area_mm2;
    double volume_mm3;
    // The corner of least x, y and z.
    double low[3];
    // The corner of greatest x, y and z.
    double high[3];
    double centre_of_mass[3];
} billet_measures;

typedef struct {
    // Separate pieces.
    size_t bodies;
    // The genus, summed over the bodies.
    size_t through_holes;
} billet_topology;

// A BILLET_DETAIL_ value.
typedef uint32_t billet_detail;

// A watertight surface.
typedef struct {
    // x, y and z of each vertex.
    const double *vertices;
    size_t vertex_count;
    // Three vertex indices for each triangle, anticlockwise seen from outside.
    const uint32_t *triangles;
    size_t triangle_count;
} billet_mesh;

// In mm. Unlike the other quantities, it may be zero or negative.
#define BILLET_QUANTITY_LENGTH 0

// In mm^2.
#define BILLET_QUANTITY_AREA 1

// In mm^3.
#define BILLET_QUANTITY_VOLUME 2

// In grams.
#define BILLET_QUANTITY_MASS 3

// In grams per mm^3.
#define BILLET_QUANTITY_DENSITY 4

// CUDA where it starts, else the CPU.
#define BILLET_DEVICE_AUTO 0

#define BILLET_DEVICE_CPU 1

#define BILLET_DEVICE_CUDA 2

// The settings that suit exact results.
#define BILLET_SAMPLER_DEFAULT 0

// TGBFN in full, as `billet generate --raw` runs it.
#define BILLET_SAMPLER_PAPER 1

// An argument makes no sense: a null pointer, bad UTF-8, a wrong size, an unknown constant or a negative volume.
#define BILLET_ERROR_ARGUMENT 1

// A file is damaged, or of an unknown format or version.
#define BILLET_ERROR_FORMAT 2

// The steps describe no valid solid.
#define BILLET_ERROR_INVALID_PART 3

// The request contradicts itself, asks for no part, or could not be built.
#define BILLET_ERROR_REFUSED 4

// The input is past one of Billet's limits.
#define BILLET_ERROR_LIMIT 5

// ONNX Runtime is missing or failed, or the device cannot be used.
#define BILLET_ERROR_RUNTIME 6

// The models are damaged, incomplete or of an unknown version.
#define BILLET_ERROR_BUNDLE 7

// A file cannot be read or written.
#define BILLET_ERROR_IO 8

// The progress callback asked to stop.
#define BILLET_ERROR_CANCELLED 9

// A fault in Billet itself, which it caught. The host and its handles are unharmed.
#define BILLET_ERROR_INTERNAL 10

#define BILLET_LOG_ERROR 1

#define BILLET_LOG_WARNING 2

#define BILLET_LOG_INFO 3

#define BILLET_LOG_DEBUG 4

#define BILLET_LOG_TRACE 5

// Parts of any shape that have the target area, volume or both.
#define BILLET_JOB_GENERATE 0

// Parts that follow `words`.
#define BILLET_JOB_TEXT 1

// `part`, changed as `words` say.
#define BILLET_JOB_EDIT 2

// Single draws of the engine's sampler, unfitted. Targets and parts are in DeepCAD's dimensionless scale.
#define BILLET_JOB_RAW 3

// Within 0.02 mm, and 0.1% in area and volume, of the true solid.
#define BILLET_DETAIL_FINE 0

// Light, for previews.
#define BILLET_DETAIL_COARSE 1

#define BILLET_OPERATION_ADD 0

#define BILLET_OPERATION_CUT 1

#define BILLET_OPERATION_INTERSECT 2

// Made from `start` and `end`.
#define BILLET_CURVE_LINE 0

// Made from `start`, `end` and `bulge`.
#define BILLET_CURVE_ARC 1

// Made from `centre` and `radius`. It is alone in its loop, and runs anticlockwise from its point of greatest x.
#define BILLET_CURVE_CIRCLE 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Billet's release, such as "0.1.0".
const char *billet_version(void);

// The library's BILLET_ABI_VERSION. A host that loads the library by hand should check it first.
uint32_t billet_abi_version(void);

// Reads a quantity as people type it, such as "12 cm3", "1/4 in" or "2,5 mm", the same in every locale.
billet_error *billet_parse_quantity(const char *typed, billet_quantity quantity, double *value);

// Makes an engine, to be freed with billet_engine_free. `options` may be null, for the defaults.
billet_error *billet_engine_new(const billet_options *options, billet_engine **engine);

// Results and parts outlive their engine. No call on it may be running.
void billet_engine_free(billet_engine *engine);

// The engine owns the answer.
billet_error *billet_engine_info(const billet_engine *engine, const billet_info **info);

void billet_error_free(billet_error *error);

// Sends the whole process's messages of `level` and below to `callback`, or with null to nobody, as at first.
// Once this returns, the earlier callback is not running and will not be called again.
billet_error *billet_set_log(billet_log_callback callback, void *context, billet_log_level level);

void billet_bytes_free(billet_bytes *bytes);

// Makes a part from copies of the steps, and checks its sketches; billet_part_measure checks the solid.
// `name` may be null.
billet_error *billet_part_from_steps(const char *name, const billet_step *steps, size_t step_count, billet_part **part);

// Reads a part from a file's content, such as JSON text. The format is told by the content.
billet_error *billet_part_from_bytes(const void *data, size_t size, billet_part **part);

// Reads a part from a file of any readable format.
billet_error *billet_part_load(const char *path, billet_part **part);

billet_error *billet_part_copy(const billet_part *part, billet_part **copy);

// Makes a copy of a part with some named dimensions changed, if that leaves a valid solid of the same character.
billet_error *billet_part_with_dimensions(const billet_part *part,
                                          const billet_dimension *dimensions,
                                          size_t dimension_count,
                                          billet_part **changed);

void billet_part_free(billet_part *part);

// The part's name, steps and named dimensions. The part owns the answer.
billet_error *billet_part_contents(const billet_part *part, const billet_contents **contents);

// The content of a file, to be freed with billet_bytes_free. `format` is "json" (Billet's own, and the only one that
// keeps everything), "stl", "3mf", "dxf", "png", "deepcad", "vector" or "skexgen".
billet_error *billet_part_to_bytes(const billet_part *part, const char *format, billet_bytes **bytes);

// Writes a file; if that fails, the old one is left whole. With a null `format`, the extension names it.
billet_error *billet_part_save(const billet_part *part, const char *path, const char *format);

// Runs a job to its end on the calling thread. Free the results with billet_results_free.
billet_error *billet_engine_run(const billet_engine *engine, const billet_request *request, billet_results **results);

// Frees the results with their parts, reports and errors.
void billet_results_free(billet_results *results);

// Measures a part, or tells why it is no valid solid.
billet_error *billet_part_measure(const billet_part *part, billet_measures *measures);

billet_error *billet_part_topology(const billet_part *part, billet_topology *topology);

// The part's mesh, to be freed with billet_mesh_free.
billet_error *billet_part_mesh(const billet_part *part, billet_detail detail, billet_mesh **mesh);

void billet_mesh_free(billet_mesh *mesh);

// A shaded PNG picture of the part on white, to be freed with billet_bytes_free.
billet_error *billet_part_picture(const billet_part *part, uint32_t width, uint32_t height, billet_bytes **png);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BILLET_H */
