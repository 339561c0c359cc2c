// Connects a port to m2parity. Point it at your own actors in place of example_actor.hpp.
#include "m2parity.hpp"

#include "example_actor.hpp"

using example::Actor;
using example::Entry;
using m2parity::Json;

// From the aid `races`, until the port reads the game's files itself.
static example::Race read_race(const Json& aid) {
    example::Race race;
    for (const Json& mode : aid["modes"].items()) race.modes.insert(mode.text());
    for (const std::string& key : aid["slots"].keys())
        for (const Json& clip : aid["slots"][key].items())
            race.slots[key].push_back({clip["weight"].whole(), clip["length"].real(), clip["missing"].flag()});
    return race;
}

static const char* play_of(const Entry& entry) { return entry.once ? "once" : "loop"; }

// Raise it when a snapshot's shape changes.
static const char* const STATE_VERSION = "1";

static Json save(const Entry& entry) {
    return Json::object({{"key", entry.key}, {"once", entry.once}, {"start", entry.start}, {"blend", entry.blend},
                         {"speed", entry.speed}});
}

static Entry load(const Json& saved) {
    return {saved["key"].text(), saved["once"].flag(), saved["start"].real(), saved["blend"].real(),
            saved["speed"].real()};
}

class ExampleAdapter : public m2parity::Adapter {
public:
    ExampleAdapter(const Json& request, m2parity::Record record)
        : request_(request), record_(std::move(record)), dice_{request["seed"].whole()} {
        for (const std::string& number : request["races"].keys())
            races_[std::stoi(number)] = read_race(request["races"][number]);
    }

    void spawn(const Json& spec) override {
        const std::string id = spec["id"].text(), kind = spec["kind"].text();
        const int race = spec["race"].whole();
        Actor& actor = add_actor(id, race, kind == "poly" || (kind == "pc" && race >= 8));
        actor.time = spec["age"].real();
        actor.set_mode(spec["mode"].text());
        actor.intercept("WAIT", false, 0.1f);
    }

    std::optional<bool> apply(const Json& step) override {
        Actor& actor = actors_.at(step["actor"].text());
        const std::string& verb = step["do"].text();
        const auto motion = [&] { return step["motion"].text(); };
        const auto blend = [&] { return step["blend"].real(); };
        const auto speed = [&] { return step["speed"].real(); };
        if (verb == "intercept_once") return actor.intercept(motion(), true, blend(), speed());
        if (verb == "intercept_loop") return actor.intercept(motion(), false, blend());
        if (verb == "push_once") return actor.push(motion(), true, blend(), speed());
        if (verb == "push_loop") return actor.push(motion(), false, blend(), speed());
        if (verb == "set_loop") actor.set_loop(motion(), blend(), speed());
        if (verb == "set_mode") actor.set_mode(step["mode"].text());
        if (verb == "move") actor.set_loop("RUN", 0.15f);
        if (verb == "stop") actor.stop(blend());
        return std::nullopt;
    }

    void tick(float seconds) override {
        for (const std::string& id : spawned_) actors_.at(id).update();
        for (const std::string& id : spawned_) actors_.at(id).time += seconds;
    }

    Json states() const override {
        Json all = Json::object();
        for (const auto& [id, actor] : actors_) {
            std::vector<Json> queue;
            for (const Entry& entry : actor.queue)
                queue.push_back(Json::object({{"motion", entry.key}, {"play", play_of(entry)}, {"start", entry.start}}));
            const Entry& now = actor.current;
            all.add(id, Json::object({{"time", actor.time},
                                      {"mode", actor.mode},
                                      {"motion", now.key.empty() ? Json() : Json(now.key)},
                                      {"variant", actor.variant},
                                      {"play", actor.playing ? play_of(now) : "none"},
                                      {"start", now.start},
                                      {"end", actor.end},
                                      {"speed", now.speed},
                                      {"queue", Json::array(queue)}}));
        }
        return all;
    }

    // From here on is the feature `simulation`, for `m2parity check --rollback 8`.
    Json capture_state() const override {
        std::vector<Json> actors;
        for (const std::string& id : spawned_) {
            const Actor& actor = actors_.at(id);
            std::vector<Json> queue;
            for (const Entry& entry : actor.queue) queue.push_back(save(entry));
            actors.push_back(Json::object({{"id", id},
                                           {"race", std::to_string(race_of_.at(id))},
                                           {"polymorphed", actor.is_polymorphed()},
                                           {"mode", actor.mode},
                                           {"current", save(actor.current)},
                                           {"playing", actor.playing},
                                           {"variant", std::to_string(actor.variant)},
                                           {"time", actor.time},
                                           {"end", actor.end},
                                           {"queue", Json::array(queue)}}));
        }
        return Json::object(
            {{"version", STATE_VERSION}, {"dice", std::to_string(dice_.state)}, {"actors", Json::array(actors)}});
    }

    void validate_state(const Json& state) const override {
        if (state["version"].text() != STATE_VERSION) throw std::runtime_error("the snapshot is of another version");
    }

    void restore_state(const Json& state) override {
        dice_.state = std::stoll(state["dice"].text());
        actors_.clear();
        spawned_.clear();
        for (const Json& saved : state["actors"].items()) {
            Actor& actor = add_actor(saved["id"].text(), std::stoi(saved["race"].text()), saved["polymorphed"].flag());
            actor.mode = saved["mode"].text();
            actor.current = load(saved["current"]);
            actor.playing = saved["playing"].flag();
            actor.variant = std::stoi(saved["variant"].text());
            actor.time = saved["time"].real();
            actor.end = saved["end"].real();
            for (const Json& entry : saved["queue"].items()) actor.queue.push_back(load(entry));
        }
    }

    // Peer 0 is the authority.
    void validate_input(int sender, const Json& input) const override {
        const std::string& id = input["actor"].text();
        if (!actors_.count(id)) throw std::runtime_error("there is no such actor");
        const Json* controller = request_["control"].find(id);
        if (sender != 0 && (!controller || controller->whole() != sender))
            throw std::runtime_error("the sender does not control that actor");
    }

private:
    Actor& add_actor(const std::string& id, int race, bool polymorphed) {
        Actor actor(races_.at(race), dice_, polymorphed);
        actor.on_pick = [this, id](const std::string& key, int roll, int variant) {
            record_(id, "pick", Json::object({{"motion", key}, {"roll", roll}, {"variant", variant}}));
        };
        actor.on_play = [this, id](const Entry& entry, int variant) {
            record_(id, "play",
                    Json::object({{"motion", entry.key}, {"variant", variant}, {"once", entry.once},
                                  {"blend", entry.blend}, {"speed", entry.speed}}));
        };
        actor.on_hold = [this, id] { record_(id, "hold", Json::object()); };
        spawned_.push_back(id);
        race_of_[id] = race;
        return actors_.emplace(id, std::move(actor)).first->second;
    }

    const Json& request_;
    m2parity::Record record_;
    example::Dice dice_;
    std::map<int, example::Race> races_;
    std::map<std::string, Actor> actors_;
    std::map<std::string, int> race_of_;
    std::vector<std::string> spawned_;
};

int main() {
    // Only what is declared here is judged. Add to it as the port grows.
    return m2parity::serve<ExampleAdapter>(Json::object({
        {"name", "C++ example"},
        {"steps", Json::array({"set_loop", "intercept_once", "intercept_loop", "push_once", "push_loop", "set_mode",
                               "move", "stop"})},
        {"records", Json::array({"pick", "play", "hold", "result"})},
        {"state", Json::array({"time", "mode", "motion", "variant", "play", "start", "end", "speed", "queue"})},
        {"features", Json::array({"simulation"})},
        {"aids", Json::array({"races"})},
    }));
}
