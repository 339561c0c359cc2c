// Joins the example's actors to m2parity: races come from the aids, and what happens is recorded.
#pragma once

#include "m2parity.hpp"

#include "example_actor.hpp"

namespace example {

using m2parity::Json;

inline Clip read_clip(const Json& variant, const Json* motions) {
    Clip clip;
    clip.weight = variant["weight"].whole();
    clip.length = variant["length"].real();
    clip.missing = variant["missing"].flag();
    if (const Json* travel = variant.find("travel"); travel && !travel->is_null()) {
        const auto& axes = travel->items();
        clip.travel = Vector{axes[0].real(), axes[1].real(), axes[2].real()};
    }
    if (motions) {
        const Json& loop = (*motions)[variant["file"].text()]["loop"];
        clip.can_cancel = !loop.is_null() && loop["cancel"].flag();
    }
    return clip;
}

// From the aids, until the port reads the game's files itself. Those are in the aid `pack`, whose
// path() opens under any folder name, where its text() would not on Windows.
inline std::map<int, Race> read_races(const Json& request) {
    if (!std::filesystem::is_directory(request["pack"].path()))
        throw std::runtime_error("cannot open the pack " + request["pack"].text());
    std::map<int, Race> races;
    for (const std::string& number : request["races"].keys()) {
        const Json& aid = request["races"][number];
        Race& race = races[std::stoi(number)];
        for (const Json& mode : aid["modes"].items()) race.modes.insert(mode.text());
        for (const Json& attack : aid["normal_attacks"].items())
            race.normal_attacks[attack["mode"].text()] = attack["motion"].text();
        for (const std::string& key : aid["slots"].keys())
            for (const Json& variant : aid["slots"][key].items())
                race.slots[key].push_back(read_clip(variant, request.find("motions")));
    }
    return races;
}

inline void record_events(Actor& actor, const std::string& id, const m2parity::Record& record) {
    actor.on_pick = [id, record](const std::string& key, int roll, int variant) {
        record(id, "pick", Json::object({{"motion", key}, {"roll", roll}, {"variant", variant}}));
    };
    actor.on_play = [id, record](const Entry& entry, int variant) {
        record(id, "play",
               Json::object({{"motion", entry.key}, {"variant", variant}, {"once", entry.once},
                             {"blend", entry.blend}, {"speed", entry.speed}}));
    };
    actor.on_hold = [id, record] { record(id, "hold", Json::object()); };
}

}  // namespace example
