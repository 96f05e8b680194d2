// One job through the C ABI: driver JOB REQUESTS PART COUNT RUNS. It prints the milliseconds of each run.

#include <chrono>
#include <fstream>
#include <iostream>

#include "billet.hpp"

int main(int count, char **arguments) {
    if (count != 6) return std::cerr << "usage: driver JOB REQUESTS PART COUNT RUNS\n", 2;
    const std::string job = arguments[1], path = arguments[3];
    std::vector<std::string> lines;
    std::ifstream requests(arguments[2]);
    for (std::string line; std::getline(requests, line);) lines.push_back(line);
    const billet::Part part = billet::Part::load(path);
    std::optional<billet::Engine> engine;

    for (size_t seed = 0; seed < std::stoul(arguments[5]); seed++) {
        const std::string &line = lines[seed % lines.size()];
        const auto run = [&](billet::Request request) {
            request.count = static_cast<uint32_t>(std::stoul(arguments[4]));
            request.seed = seed;
            if (!engine) engine.emplace();
            engine->run(request);
        };
        const auto start = std::chrono::steady_clock::now();
        if (job == "generate") {
            run(billet::Request::generate(std::stod(line), std::stod(line.substr(line.find(' ')))));
        } else if (job == "text") {
            run(billet::Request::text(line));
        } else if (job == "edit") {
            run(billet::Request::edit(part, line));
        } else if (job == "measure") {
            part.measure();
        } else if (job == "mesh") {
            part.mesh();
        } else {
            billet::Part::load(path).save("out.json");
        }
        std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() << '\n';
    }
}
