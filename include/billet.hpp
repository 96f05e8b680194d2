// Billet for C++17: the C interface of billet.h with RAII, exceptions and std::function.
// SPDX-License-Identifier: Apache-2.0
//
// Every failure is a billet::Error. Engines, parts and meshes never change, are cheap to copy, and may be shared by
// threads. Strings, paths included, are UTF-8. Lengths are in millimetres.

#ifndef BILLET_HPP
#define BILLET_HPP

#include <array>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "billet.h"

namespace billet {

class Error : public std::runtime_error {
public:
    Error(billet_error_code code, const std::string &message) : std::runtime_error(message), code_(code) {}

    // A BILLET_ERROR_ value.
    billet_error_code code() const noexcept { return code_; }

private:
    billet_error_code code_;
};

// Throws, and frees, the error that a C function returned, if it returned one.
inline void check(billet_error *error) {
    const std::unique_ptr<billet_error, void (*)(billet_error *)> owned(error, billet_error_free);
    if (owned) throw Error(owned->code, owned->message);
}

// An array that something else owns.
template <class T> class Span {
public:
    Span(const T *first, size_t count) : first_(first), count_(count) {}
    Span(const std::vector<T> &items) : Span(items.data(), items.size()) {}

    const T *begin() const { return first_; }
    const T *end() const { return first_ + count_; }
    size_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
    const T &operator[](size_t index) const { return first_[index]; }

private:
    const T *first_;
    size_t count_;
};

inline Span<billet_face> faces(const billet_step &step) { return {step.faces, step.face_count}; }
// The boundary, then the holes.
inline Span<billet_loop> loops(const billet_face &face) { return {face.loops, face.loop_count}; }
inline Span<billet_curve> curves(const billet_loop &loop) { return {loop.curves, loop.curve_count}; }

namespace detail {

// Calls a C function whose last argument receives its result.
template <class Result, class Function, class... Inputs> Result call(Function function, Inputs... inputs) {
    Result result{};
    check(function(inputs..., &result));
    return result;
}

// C would see only what comes before a null character.
inline const char *text(const std::string &string) {
    if (string.find('\0') != std::string::npos) throw Error(BILLET_ERROR_ARGUMENT, "a string holds a null character");
    return string.c_str();
}

inline const char *text_or_null(const std::string &string) { return string.empty() ? nullptr : text(string); }

inline const double *address(const std::optional<double> &number) { return number ? &*number : nullptr; }

inline std::string take(billet_bytes *bytes) {
    const std::unique_ptr<billet_bytes, void (*)(billet_bytes *)> owned(bytes, billet_bytes_free);
    return std::string(reinterpret_cast<const char *>(owned->data), owned->size);
}

inline std::vector<std::string> strings(billet_sentences sentences) {
    return std::vector<std::string>(sentences.items, sentences.items + sentences.count);
}

} // namespace detail

inline std::string version() { return billet_version(); }

// A quantity as people type it, such as "12 cm3", in the unit that its BILLET_QUANTITY_ value names.
inline double parse_quantity(const std::string &typed, billet_quantity quantity) {
    return detail::call<double>(billet_parse_quantity, detail::text(typed), quantity);
}

// It may be called from several threads at once. What it throws is dropped.
using Log = std::function<void(billet_log_level, std::string_view)>;

// Sends the whole process's messages of `level` and below to `log`, or with an empty one to nobody.
inline void set_log(Log log, billet_log_level level = BILLET_LOG_WARNING) {
    // The last one is never freed, as Billet may still log while the program's statics are destroyed.
    static Log *current = nullptr;
    static std::mutex changing;
    const billet_log_callback relay = [](void *context, billet_log_level severity, const char *message) {
        try {
            (*static_cast<Log *>(context))(severity, message);
        } catch (...) {
        }
    };
    auto next = log ? std::make_unique<Log>(std::move(log)) : nullptr;
    const std::lock_guard<std::mutex> lock(changing);
    check(billet_set_log(next ? relay : nullptr, next.get(), level));
    delete std::exchange(current, next.release());
}

using Mesh = std::shared_ptr<const billet_mesh>;

// A solid, as the steps that build it. Its spans last as long as any copy of it.
class Part {
public:
    // Takes over a handle from the C interface.
    explicit Part(billet_part *owned) : handle_(owned, billet_part_free) {}

    static Part copy_of(const billet_part *part) { return make(billet_part_copy, part); }
    static Part load(const std::string &path) { return make(billet_part_load, detail::text(path)); }
    // From a file's content, such as JSON text.
    static Part from_bytes(std::string_view bytes) { return make(billet_part_from_bytes, bytes.data(), bytes.size()); }
    static Part from_steps(Span<billet_step> steps, const std::string &name = {}) {
        return make(billet_part_from_steps, detail::text(name), steps.begin(), steps.size());
    }

    const billet_part *get() const noexcept { return handle_.get(); }
    std::string name() const { return contents().name; }
    // False for a raw draw, or a part from a format that records no size.
    bool has_units() const { return contents().has_units; }
    Span<billet_step> steps() const { return {contents().steps, contents().step_count}; }
    Span<billet_dimension> dimensions() const { return {contents().dimensions, contents().dimension_count}; }

    // A copy with named dimensions changed, as in `with_dimensions({{"thickness", 8}})`.
    Part with_dimensions(const std::vector<billet_dimension> &values) const {
        return make(billet_part_with_dimensions, get(), values.data(), values.size());
    }

    billet_measures measure() const { return detail::call<billet_measures>(billet_part_measure, get()); }
    billet_topology topology() const { return detail::call<billet_topology>(billet_part_topology, get()); }
    Mesh mesh(billet_detail fineness = BILLET_DETAIL_FINE) const {
        return {detail::call<billet_mesh *>(billet_part_mesh, get(), fineness), billet_mesh_free};
    }
    // The content of a PNG file.
    std::string picture(uint32_t width, uint32_t height) const {
        return detail::take(detail::call<billet_bytes *>(billet_part_picture, get(), width, height));
    }
    // The content of a file, in a format that billet_part_to_bytes names.
    std::string to_bytes(const std::string &format = "json") const {
        return detail::take(detail::call<billet_bytes *>(billet_part_to_bytes, get(), detail::text(format)));
    }
    // Without a `format`, the extension names it.
    void save(const std::string &path, const std::string &format = {}) const {
        check(billet_part_save(get(), detail::text(path), detail::text_or_null(format)));
    }

private:
    template <class Function, class... Inputs> static Part make(Function function, Inputs... inputs) {
        return Part(detail::call<billet_part *>(function, inputs...));
    }

    const billet_contents &contents() const {
        return *detail::call<const billet_contents *>(billet_part_contents, get());
    }

    std::shared_ptr<const billet_part> handle_;
};

// See billet_report.
struct Report {
    double area_mm2 = 0;
    double volume_mm3 = 0;
    std::vector<std::string> understood;
    std::vector<std::string> assumed;
    std::vector<std::string> unmet;

    bool met() const { return unmet.empty(); }
};

struct Outcome {
    Part part;
    Report report;
};

// Hears how much of a job is done, from 0 to 1, on the job's thread. Returning false stops the job with
// BILLET_ERROR_CANCELLED; throwing stops it with what was thrown.
using Progress = std::function<bool(double)>;

// See billet_request.
struct Request {
    billet_job job = BILLET_JOB_GENERATE;
    uint32_t count = 1;
    uint64_t seed = 0;
    std::optional<double> area_mm2;
    std::optional<double> volume_mm3;
    std::string words;
    std::optional<Part> part;
    std::optional<std::array<double, 3>> selection;

    static Request generate(std::optional<double> area, std::optional<double> volume) {
        Request request;
        request.area_mm2 = area;
        request.volume_mm3 = volume;
        return request;
    }

    static Request text(std::string description) {
        Request request;
        request.job = BILLET_JOB_TEXT;
        request.words = std::move(description);
        return request;
    }

    static Request edit(Part original, std::string change) {
        Request request = text(std::move(change));
        request.job = BILLET_JOB_EDIT;
        request.part = std::move(original);
        return request;
    }
};

// See billet_options. Zero or empty gives the default.
struct Options {
    billet_device device = BILLET_DEVICE_AUTO;
    uint32_t threads = 0;
    std::string models;
    std::string runtime;
    billet_sampler sampler = BILLET_SAMPLER_DEFAULT;
    uint32_t steps = 0;
    uint32_t beliefs = 0;
    uint32_t calibration = 0;
    std::optional<double> guidance;
};

// Runs requests. Each network loads when a job first needs it, so keep one engine for the life of the host.
class Engine {
public:
    explicit Engine(const Options &options = {}) {
        billet_options given{};
        given.size = sizeof given;
        given.device = options.device;
        given.threads = options.threads;
        given.models = detail::text_or_null(options.models);
        given.runtime = detail::text_or_null(options.runtime);
        given.sampler = options.sampler;
        given.steps = options.steps;
        given.beliefs = options.beliefs;
        given.calibration = options.calibration;
        given.guidance = detail::address(options.guidance);
        handle_.reset(detail::call<billet_engine *>(billet_engine_new, &given), billet_engine_free);
    }

    const billet_engine *get() const noexcept { return handle_.get(); }
    const billet_info &info() const { return *detail::call<const billet_info *>(billet_engine_info, get()); }

    // At least one outcome, best first. Raw draws that are no valid solid are left out, and if all are, it throws.
    std::vector<Outcome> run(const Request &request, const Progress &progress = {}) const {
        const bool takes_words = request.job == BILLET_JOB_TEXT || request.job == BILLET_JOB_EDIT;
        Relay relay{progress, nullptr};
        billet_request given{};
        given.size = sizeof given;
        given.job = request.job;
        given.count = request.count;
        given.seed = request.seed;
        given.area_mm2 = detail::address(request.area_mm2);
        given.volume_mm3 = detail::address(request.volume_mm3);
        given.words = takes_words ? detail::text(request.words) : detail::text_or_null(request.words);
        given.part = request.part ? request.part->get() : nullptr;
        given.selection = request.selection ? request.selection->data() : nullptr;
        given.progress = Relay::report;
        given.context = &relay;

        billet_results *results = nullptr;
        billet_error *error = billet_engine_run(get(), &given, &results);
        const std::unique_ptr<billet_results, void (*)(billet_results *)> owned(results, billet_results_free);
        if (relay.thrown) {
            billet_error_free(error);
            std::rethrow_exception(relay.thrown);
        }
        check(error);
        return outcomes(*results);
    }

private:
    // Carries an exception around the C frames that it must not cross.
    struct Relay {
        const Progress &progress;
        std::exception_ptr thrown;

        static bool report(void *context, double fraction) {
            Relay &relay = *static_cast<Relay *>(context);
            try {
                return !relay.progress || relay.progress(fraction);
            } catch (...) {
                relay.thrown = std::current_exception();
                return false;
            }
        }
    };

    static std::vector<Outcome> outcomes(const billet_results &results) {
        std::vector<Outcome> valid;
        for (const billet_outcome &outcome : Span(results.outcomes, results.count)) {
            if (outcome.error) continue;
            const billet_report &report = *outcome.report;
            valid.push_back({Part::copy_of(outcome.part),
                             {report.area_mm2, report.volume_mm3, detail::strings(report.understood),
                              detail::strings(report.assumed), detail::strings(report.unmet)}});
        }
        if (valid.empty()) throw Error(results.outcomes->error->code, results.outcomes->error->message);
        return valid;
    }

    std::shared_ptr<const billet_engine> handle_;
};

} // namespace billet

#endif // BILLET_HPP
