// Chooses the steps for a stack. Additions and cuts take turns, each drawn without its holes, so that a box with
// standoffs becomes a block, a pocket, bosses and their holes. It works on whole cells and layers, so it is exact.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "kernel.hpp"
#include "stack.hpp"

namespace billet::occt {
namespace {

// The outlines that are tried as the base.
constexpr size_t BASES = 6;
// What a step costs a reader, in curves.
constexpr size_t STEP_COST = 2;
// A region is not drawn whole only to have more than this share of it taken back.
constexpr double MOST_TAKEN_BACK = 0.75;

// Cell numbers, rising.
using Region = std::vector<size_t>;

bool holds(const Region &region, size_t cell) { return std::binary_search(region.begin(), region.end(), cell); }

Region without(const Region &region, const Region &removed) {
    Region rest;
    std::set_difference(region.begin(), region.end(), removed.begin(), removed.end(), std::back_inserter(rest));
    return rest;
}

template <class Test> Region those(const Region &region, Test test) {
    Region found;
    std::copy_if(region.begin(), region.end(), std::back_inserter(found), test);
    return found;
}

// The regions of a stack: their areas, pieces and outlines.
class Plan {
public:
    explicit Plan(const Stack &stack) : stack_(stack) {
        for (const Cell &cell : stack.cells) {
            double area = 0;
            for (const Side &side : cell.sides) {
                const auto &[start, end, centre, radius, sweep] = side.curve;
                const gp_XY anchor = cell.sides[0].curve.start;
                area += ((start - anchor) ^ (end - anchor)) + radius * radius * (sweep - std::sin(sweep));
            }
            everything.push_back(areas_.size());
            areas_.push_back(area / 2);
        }
    }

    double area(const Region &region) const {
        double sum = 0;
        for (const size_t cell : region) sum += areas_[cell];
        return sum;
    }

    // The connected pieces of a region, each with its holes filled, so that one simple loop bounds it.
    std::vector<Region> filled_pieces(const Region &region) {
        std::vector<Region> pieces;
        std::vector<bool> open(everything.size());
        for (const size_t cell : region) open[cell] = true;
        for (const size_t cell : region) {
            if (open[cell]) pieces.push_back(filled(flood(cell, open)));
        }
        return pieces;
    }

    // Anticlockwise around the region and clockwise around its holes.
    std::vector<Outline> outlines(const Region &region) const {
        std::multimap<int, const Side *> leaving;
        for (const size_t cell : region) {
            for (const Side &side : stack_.cells[cell].sides) {
                if (!holds(region, side.beyond)) leaving.emplace(side.from, &side);
            }
        }
        std::vector<Outline> found;
        while (!leaving.empty()) {
            Outline outline;
            for (auto next = leaving.begin(); next != leaving.end();) {
                const Side &side = *next->second;
                if (outline.empty() || !extend(outline.back(), side.curve)) outline.push_back(side.curve);
                leaving.erase(next);
                next = leaving.find(side.to);
            }
            if (outline.size() > 1 && extend(outline.back(), outline.front())) outline.erase(outline.begin());
            found.push_back(outline);
        }
        return found;
    }

    size_t curve_count(const Region &region) const {
        size_t count = 0;
        for (const Outline &outline : outlines(region)) count += outline.size();
        return count;
    }

    Region everything;

private:
    // The open cells that can be reached from one, which it closes.
    Region flood(size_t first, std::vector<bool> &open) const {
        Region reached{first};
        open[first] = false;
        for (size_t next = 0; next < reached.size(); next++) {
            for (const Side &side : stack_.cells[reached[next]].sides) {
                if (open[side.beyond]) reached.push_back(side.beyond);
                open[side.beyond] = false;
            }
        }
        std::sort(reached.begin(), reached.end());
        return reached;
    }

    const Region &filled(const Region &piece) {
        Region &known = filled_[piece];
        if (known.empty() && piece.size() == 1 && curve_count(piece) == 1) known = piece;
        if (known.empty()) {
            std::vector<bool> open(everything.size(), true);
            for (const size_t cell : piece) open[cell] = false;
            known = without(everything, flood(0, open));
        }
        return known;
    }

    // Makes one curve of two, if the second carries on along the first's line or circle.
    bool extend(Curve &curve, const Curve &next) const {
        const gp_XY first = curve.end - curve.start, second = next.end - next.start;
        const double tolerance = stack_.tolerance;
        const bool is_one_line = curve.sweep == 0 && next.sweep == 0 && first * second > 0 &&
                                 std::abs(first ^ second) < tolerance * (first + second).Modulus();
        const bool is_one_arc = curve.sweep * next.sweep > 0 && (curve.centre - next.centre).Modulus() < tolerance &&
                                std::abs(curve.radius - next.radius) < tolerance;
        if (!is_one_line && !is_one_arc) return false;
        curve.end = next.end;
        curve.sweep += next.sweep;
        return true;
    }

    const Stack &stack_;
    std::vector<double> areas_;
    std::map<Region, Region> filled_;
};

// A region, extruded from layer `low` up to but not into layer `high`. Even rounds add and odd ones cut.
struct Prism {
    Region region;
    size_t low, high, round;

    bool adds() const { return round % 2 == 0; }
    bool spans(size_t layer) const { return low <= layer && layer < high; }
};

// One way to draw a stack.
class Drawing {
public:
    Drawing(const Stack &stack, Plan &plan, const Prism &base, const Message_ProgressScope &scope)
        : stack_(stack), plan_(plan), layers_(stack.levels.size() - 1),
          body_(stack.cells.size(), std::vector<bool>(layers_)) {
        for (size_t round = 0; !is_finished(); round++) {
            std::vector<Prism> pieces = pieces_to_draw(round);
            if (round == 0) draw(base);
            for (const Prism &piece : pieces) {
                stop_if_cancelled(scope);
                draw(piece);
            }
        }
        drop_needless_prisms();
        leave_islands_standing();
    }

    size_t cost() const {
        size_t sum = 0;
        for (const Prism &prism : prisms) sum += STEP_COST + plan_.curve_count(prism.region);
        return sum;
    }

    std::vector<Prism> prisms;

private:
    bool is_solid(size_t cell, size_t layer) const { return stack_.cells[cell].is_solid[layer]; }

    bool is_finished() const {
        const auto differs = [&](size_t cell) { return body_[cell] != stack_.cells[cell].is_solid; };
        return those(plan_.everything, differs).empty();
    }

    // Each layer's pieces that this round must change, largest first.
    std::vector<Prism> pieces_to_draw(size_t round) {
        const bool adds = round % 2 == 0;
        std::multimap<double, Prism, std::greater<>> by_area;
        due_.assign(plan_.everything.size(), std::vector<bool>(layers_));
        for (size_t layer = 0; layer < layers_; layer++) {
            const auto is_wrong = [&](size_t cell) {
                return is_solid(cell, layer) == adds && body_[cell][layer] != adds;
            };
            for (const Region &piece : plan_.filled_pieces(those(plan_.everything, is_wrong))) {
                for (const size_t cell : piece) due_[cell][layer] = true;
                by_area.emplace(plan_.area(piece), Prism{piece, layer, layer + 1, round});
            }
        }
        std::vector<Prism> pieces;
        for (auto &entry : by_area) pieces.push_back(std::move(entry.second));
        return pieces;
    }

    Region due(const Region &region, size_t layer) const {
        return those(region, [&](size_t cell) { return due_[cell][layer]; });
    }

    // Draws what is still due of one layer's piece: whole, or as its remainders if they are simpler.
    void draw(const Prism &piece) {
        const Region left = due(piece.region, piece.low);
        if (left.empty()) return;
        std::vector<Region> regions{piece.region};
        if (left != piece.region && plan_.curve_count(left) <= plan_.curve_count(piece.region)) {
            regions = plan_.filled_pieces(left);
        }
        for (const Region &region : regions) {
            Prism prism{region, piece.low, piece.high, piece.round};
            while (prism.low > 0 && may_cross(prism, prism.low - 1)) prism.low--;
            while (prism.high < layers_ && may_cross(prism, prism.high)) prism.high++;
            while (prism.low < piece.low && is_idle(prism, prism.low)) prism.low++;
            while (prism.high > piece.high && is_idle(prism, prism.high - 1)) prism.high--;
            for (const size_t cell : region) {
                for (size_t layer = prism.low; layer < prism.high; layer++) {
                    body_[cell][layer] = prism.adds();
                    due_[cell][layer] = false;
                }
            }
            prisms.push_back(prism);
        }
    }

    // Whether a prism may run through a layer. In the first two rounds it may overshoot there, as a plate does at a
    // blind notch, if what must be taken back is simpler than what is wanted.
    bool may_cross(const Prism &prism, size_t layer) const {
        const auto is_spoilt = [&](size_t cell) { return !due_[cell][layer] && body_[cell][layer] != prism.adds(); };
        const Region excess = those(prism.region, is_spoilt);
        if (excess.empty()) return true;
        const Region wanted = without(prism.region, excess);
        const double share = plan_.area(excess) / plan_.area(prism.region);
        if (prism.round > 1 || share > MOST_TAKEN_BACK || due(wanted, layer).empty()) return false;
        return std::pair(plan_.curve_count(excess), share) < std::pair(plan_.curve_count(wanted), 1 - share);
    }

    // Whether a prism should stop short of a layer at its end. A hole runs on through its counterbore, and through what
    // was cut of it before.
    bool is_idle(const Prism &prism, size_t layer) const {
        if (!due(prism.region, layer).empty()) return false;
        return prism.adds() || std::none_of(prisms.begin(), prisms.end(), [&](const Prism &earlier) {
                   return !earlier.adds() && earlier.spans(layer) && holds(earlier.region, prism.region[0]) &&
                          (earlier.region == prism.region || plan_.curve_count(earlier.region) == 1);
               });
    }

    // For each cell, the prisms that cover it, in order.
    std::vector<std::vector<size_t>> covers() const {
        std::vector<std::vector<size_t>> covering(plan_.everything.size());
        for (size_t index = 0; index < prisms.size(); index++) {
            for (const size_t cell : prisms[index].region) covering[cell].push_back(index);
        }
        return covering;
    }

    // Whether some cells would come out right if two prisms, which may be the same, left them alone.
    bool can_spare(const Region &region, const std::vector<std::vector<size_t>> &covering, size_t one,
                   size_t other) const {
        return std::all_of(region.begin(), region.end(), [&](size_t cell) {
            std::vector<bool> column(layers_);
            for (const size_t index : covering[cell]) {
                const Prism &prism = prisms[index];
                if (index == one || index == other || !holds(prism.region, cell)) continue;
                std::fill(column.begin() + long(prism.low), column.begin() + long(prism.high), prism.adds());
            }
            return column == stack_.cells[cell].is_solid;
        });
    }

    void erase_empty_prisms() {
        const auto is_empty = [](const Prism &prism) { return prism.region.empty(); };
        prisms.erase(std::remove_if(prisms.begin(), prisms.end(), is_empty), prisms.end());
    }

    // A hole that a later boss fills is cut again, and the first cut then does nothing.
    void drop_needless_prisms() {
        const auto covering = covers();
        for (size_t index = 0; index < prisms.size(); index++) {
            if (can_spare(prisms[index].region, covering, index, index)) prisms[index].region.clear();
        }
        erase_empty_prisms();
    }

    // An island as tall as the cut around it is a hole in that cut's face, so a groove is one ring.
    void leave_islands_standing() {
        const auto covering = covers();
        for (size_t island = 0; island < prisms.size(); island++) {
            Prism &boss = prisms[island];
            if (!boss.adds()) continue;
            for (const size_t index : covering[boss.region[0]]) {
                Prism &cut = prisms[index];
                if (index > island || cut.adds() || cut.low != boss.low || cut.high != boss.high) continue;
                const Region ring = without(cut.region, boss.region);
                if (ring.size() + boss.region.size() == cut.region.size() && is_clear_inside(boss.region, cut.region) &&
                    can_spare(boss.region, covering, index, island)) {
                    cut.region = ring;
                    boss.region.clear();
                    break;
                }
            }
        }
        erase_empty_prisms();
    }

    // Whether an island shares no vertex with the outline around it.
    bool is_clear_inside(const Region &island, const Region &region) const {
        std::set<int> rim;
        for (const size_t cell : region) {
            for (const Side &side : stack_.cells[cell].sides) {
                if (!holds(region, side.beyond)) rim.insert(side.from);
            }
        }
        return std::all_of(island.begin(), island.end(), [&](size_t cell) {
            const std::vector<Side> &sides = stack_.cells[cell].sides;
            return std::none_of(sides.begin(), sides.end(), [&](const Side &side) { return rim.count(side.from) > 0; });
        });
    }

    const Stack &stack_;
    Plan &plan_;
    size_t layers_;
    // By cell and layer: what the prisms so far leave solid, and what this round has still to cover.
    std::vector<std::vector<bool>> body_, due_;
};

// The largest different outlines of any layer.
std::vector<Prism> bases(const Stack &stack, Plan &plan) {
    std::map<Region, size_t> first_layers;
    for (size_t layer = 0; layer + 1 < stack.levels.size(); layer++) {
        const Region solid = those(plan.everything, [&](size_t cell) { return stack.cells[cell].is_solid[layer]; });
        for (const Region &piece : plan.filled_pieces(solid)) first_layers.emplace(piece, layer);
    }
    std::vector<Prism> found;
    for (const auto &[region, layer] : first_layers) found.push_back({region, layer, layer + 1, 0});
    std::stable_sort(found.begin(), found.end(),
                     [&](const Prism &a, const Prism &b) { return plan.area(a.region) > plan.area(b.region); });
    found.resize(std::min(found.size(), BASES));
    return found;
}

std::string label_of(const Prism &prism, bool is_round, const Stack &stack, const std::vector<Prism> &prisms) {
    if (prism.adds()) return &prism == &prisms[0] ? "Base" : "Boss";
    const auto has_floor = [&](size_t cell) {
        const std::vector<bool> &column = stack.cells[cell].is_solid;
        return (prism.low > 0 && column[prism.low - 1]) || (prism.high < column.size() && column[prism.high]);
    };
    const Region floor = those(prism.region, has_floor);
    if (!is_round) return floor.empty() ? "Cut-out" : "Pocket";
    return floor.empty() || floor == prism.region ? "Hole" : "Counterbore";
}

} // namespace

std::vector<Feature> features_of(const Stack &stack, const Message_ProgressRange &range) {
    Plan plan(stack);
    Message_ProgressScope scope(range, "Finding features", BASES);
    std::vector<Prism> best;
    size_t least = SIZE_MAX;
    for (const Prism &base : bases(stack, plan)) {
        const Drawing drawing(stack, plan, base, scope);
        if (drawing.cost() < least) least = drawing.cost(), best = drawing.prisms;
        scope.Next();
    }

    // Within a round order is free, so features of a kind share a step, as a pattern's do.
    std::vector<Feature> features;
    std::map<std::tuple<size_t, size_t, size_t, std::string, long long>, size_t> kinds;
    for (const Prism &prism : best) {
        const Region whole = plan.filled_pieces(prism.region)[0];
        std::vector<Outline> face = plan.outlines(whole);
        for (const Region &island : plan.filled_pieces(without(whole, prism.region))) {
            face.push_back(plan.outlines(island)[0]);
        }
        const bool is_round = face.size() == 1 && face[0].size() == 1;
        const std::string label = label_of(prism, is_round, stack, best);
        const long long radius_nm = is_round ? std::llround(face[0][0].radius * 1e6) : 0;
        const auto [kind, is_new] =
            kinds.emplace(std::tuple(prism.round, prism.low, prism.high, label, radius_nm), features.size());
        if (is_new) features.push_back({label, prism.adds(), stack.levels[prism.low], stack.levels[prism.high], {}});
        features[kind->second].faces.push_back(face);
    }
    for (Feature &feature : features) {
        if (feature.faces.size() > 1) feature.label += feature.adds ? "es" : "s";
    }
    return features;
}

} // namespace billet::occt
