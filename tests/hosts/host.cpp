// A host that runs all three jobs in awkward circumstances, named by its first argument. It prints a hash of the
// answers, which must be the same in all of them.

#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <clocale>
#include <cstdio>
#include <fstream>
#include <future>
#include <map>
#include <thread>

#include <billet.hpp>

#include "expect.hpp"

namespace {

using billet::Engine;
using billet::Request;
using Arguments = std::vector<std::string>;

const billet::Part &disc() {
    static const auto part = billet::Part::from_bytes(R"({"format": "billet-part", "version": 1, "steps": [{
        "operation": "add", "plane": {"origin": [0, 0, 0], "x_axis": [1, 0, 0], "normal": [0, 0, 1]}, "span": [0, 2.5],
        "faces": [{"boundary": {"circle": {"centre": [0, 0], "radius": 20.5}}}]}]})");
    return part;
}

// One of each job in turn.
Request job(size_t index) {
    switch (index % 3) {
    case 0: return Request::generate(billet::parse_quantity("60.5 cm2", BILLET_QUANTITY_AREA), 12000);
    case 1: return Request::text("80 x 40 x 6.5 mm plate with a 10 mm hole in the centre");
    default: return Request::edit(disc(), "make it 7.5 mm thick");
    }
}

std::string answer(const Engine &engine, const Request &request) {
    const billet::Outcome best = engine.run(request).front();
    std::string all = best.part.to_bytes() + best.part.to_bytes("dxf") + best.part.to_bytes("stl");
    for (const std::string &sentence : best.report.understood) all += sentence;
    return all;
}

// The order in which the jobs run starts from `first`, and does not show in the result.
std::string answers(const Engine &engine = Engine(), size_t first = 0) {
    std::string each[3];
    for (size_t index = first; index < first + 3; index++) each[index % 3] = answer(engine, job(index));
    return each[0] + each[1] + each[2];
}

std::string alone(const Arguments &) { return answers(); }

std::string eight_threads(const Arguments &) {
    const Engine engine;
    std::vector<std::future<std::string>> others;
    for (size_t first = 1; first < 8; first++) others.push_back(std::async(std::launch::async, answers, engine, first));
    const std::string own = answers(engine);
    for (auto &other : others) EXPECT(other.get() == own);
    return own;
}

// Each job is stopped at its start, middle and end. It must ask no more, and leave the engine as it was.
std::string cancelled(const Arguments &) {
    const Engine engine;
    for (size_t index = 0; index < 3; index++) {
        std::vector<double> heard;
        engine.run(job(index), [&](double fraction) { return heard.push_back(fraction), true; });
        EXPECT(heard.front() == 0 && heard.back() == 1 && std::is_sorted(heard.begin(), heard.end()));
        const double middle = *std::upper_bound(heard.begin(), heard.end(), 0.0);
        EXPECT(middle < 1);
        for (const double limit : {0.0, middle, 1.0}) {
            int refusals = 0;
            const auto progress = [&](double fraction) { return (refusals += refusals || fraction >= limit) == 0; };
            EXPECT(failure([&] { engine.run(job(index), progress); }) == BILLET_ERROR_CANCELLED && refusals == 1);
        }
    }
    return answers(engine);
}

std::string decimal_comma(const Arguments &arguments) {
    EXPECT(std::setlocale(LC_ALL, arguments.at(0).c_str()) && *std::localeconv()->decimal_point == ',');
    return answers();
}

// OpenCascade's OSD::SetSignal turns the traps on.
std::string float_traps(const Arguments &) {
    const int traps = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;
    feenableexcept(traps);
    std::fesetround(FE_UPWARD);
    const std::string found = answers();
    EXPECT(fegetexcept() == traps && std::fegetround() == FE_UPWARD);
    return found;
}

std::string four_gigabytes(const Arguments &arguments) {
    const rlimit limit{4ul << 30, 4ul << 30};
    EXPECT(setrlimit(RLIMIT_AS, &limit) == 0);
    Request huge = job(0);
    huge.count = UINT32_MAX;
    EXPECT(failure([&] { Engine().run(huge); }) == BILLET_ERROR_LIMIT);
    EXPECT(failure([] { Engine().run(Request::text(std::string(1 << 20, 'a'))); }) == BILLET_ERROR_LIMIT);
    EXPECT(failure([] { billet::Part::load("/dev/zero"); }) == BILLET_ERROR_LIMIT);
    return eight_threads(arguments);
}

// The host has the ONNX Runtime named by the argument among its global symbols, and uses it before and after Billet.
std::string another_runtime(const Arguments &arguments) {
    struct Api {
        void *earlier_functions[3];
        void *(*create_environment)(int log_level, const char *name, void **environment);
    };
    struct ApiBase {
        const Api *(*get_api)(uint32_t version);
    };
    void *library = dlopen(arguments.at(0).c_str(), RTLD_NOW | RTLD_GLOBAL);
    EXPECT(library);
    const Api *api = reinterpret_cast<const ApiBase *(*)()>(dlsym(library, "OrtGetApiBase"))()->get_api(1);
    void *before = nullptr, *after = nullptr;
    EXPECT(!api->create_environment(2, "host", &before));
    const Engine engine;
    EXPECT(engine.info().runtime_library != arguments[0]);
    const std::string found = answers(engine);
    EXPECT(!api->create_environment(2, "host", &after) && after == before);
    return found;
}

// This is made before ONNX Runtime is loaded, and so destroyed after the runtime's own statics are.
std::optional<Engine> engine_in_a_static;

std::string freed_at_exit(const Arguments &) { return answers(engine_in_a_static.emplace()); }

std::string never_freed(const Arguments &) { return answers(*new Engine); }

// The user quits while jobs are running and networks loading, and the host outlives ONNX Runtime's statics a while.
std::string busy_at_exit(const Arguments &) {
    std::atexit([] { std::this_thread::sleep_for(std::chrono::seconds(1)); });
    static std::atomic<int> reports{0};
    const Engine engine;
    const std::string found = answers(engine);
    for (const bool reloads : {false, true}) {
        std::thread([=] {
            for (;;) failure([&] { (reloads ? Engine() : engine).run(job(0), [](double) { return ++reports; }); });
        }).detach();
    }
    while (reports < 4) std::this_thread::yield();
    return found;
}

double allocated_megabytes() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

double resident_megabytes() {
    double mapped_pages, resident_pages;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

// Holds the heap after the last round against the heap after the first fifth, which fills the caches.
template <class Round> void expect_flat(const char *name, size_t rounds, Round round) {
    size_t index = 0;
    while (index < std::max<size_t>(rounds / 5, 3)) round(index++);
    const double allocated = allocated_megabytes(), resident = resident_megabytes();
    while (index < rounds) round(index++);
    std::printf("%zu %s: allocated %.2f to %.2f MB, resident %.1f to %.1f MB\n", rounds, name, allocated,
                allocated_megabytes(), resident, resident_megabytes());
    EXPECT(allocated_megabytes() < allocated + 1);
}

// The arguments are the numbers of jobs, of calls on parts, and of engines.
std::string memory(const Arguments &arguments) {
    const Engine engine;
    expect_flat("jobs", std::stoul(arguments.at(0)), [&](size_t index) {
        Request request = job(index);
        request.seed = index;
        answer(engine, request);
    });
    expect_flat("rounds of calls on parts", std::stoul(arguments.at(1)), [](size_t) {
        const auto part = billet::Part::from_steps(billet::Part::from_bytes(disc().to_bytes()).steps());
        EXPECT(part.mesh()->triangle_count && part.measure().area_mm2 > 0 && part.topology().bodies == 1);
        EXPECT(failure([&] { part.to_bytes("doc"); }) == BILLET_ERROR_ARGUMENT);
    });
    expect_flat("engines", std::stoul(arguments.at(2)), [](size_t index) { answer(Engine(), job(index)); });
    return answers(engine);
}

// A cancel waits for the next report, so the longest time between two is the longest that one can take.
std::string cancel_delay(const Arguments &) {
    using Clock = std::chrono::steady_clock;
    for (size_t index = 0; index < 3; index++) {
        const Engine engine;
        for (const uint32_t count : {1u, 1u, 8u, 64u}) {
            Request request = job(index);
            request.count = count;
            std::chrono::duration<double, std::milli> longest{};
            auto last = Clock::now();
            engine.run(request, [&](double) {
                longest = std::max<decltype(longest)>(longest, Clock::now() - std::exchange(last, Clock::now()));
                return true;
            });
            std::printf("%s of %u: at most %.0f ms\n", std::array{"generate", "text", "edit"}[index], count, longest.count());
        }
    }
    return answers();
}

} // namespace

int main(int count, char **arguments) {
    const std::map<std::string, std::string (*)(const Arguments &)> circumstances = {
        {"alone", alone},
        {"eight-threads", eight_threads},
        {"cancelled", cancelled},
        {"decimal-comma", decimal_comma},
        {"float-traps", float_traps},
        {"four-gigabytes", four_gigabytes},
        {"another-runtime", another_runtime},
        {"freed-at-exit", freed_at_exit},
        {"never-freed", never_freed},
        {"busy-at-exit", busy_at_exit},
        {"memory", memory},
        {"cancel-delay", cancel_delay},
    };
    const std::string found = circumstances.at(arguments[1])(Arguments(arguments + 2, arguments + count));
    std::printf("%zx\n", std::hash<std::string>()(found));
}
