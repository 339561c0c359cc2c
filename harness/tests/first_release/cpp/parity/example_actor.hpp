// A small port: motion keys, weighted picks and the queue, and nothing else.
// Names such as queue.push are rules of m2parity's docs/behaviour.md.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace example {

struct Clip {
    int weight;
    float length;
    bool missing;
};

struct Race {
    std::set<std::string> modes;
    std::map<std::string, std::vector<Clip>> slots;  // by key, such as "GENERAL/WAIT"
};

// pick.generator: all actors share one.
struct Dice {
    long long state;

    int roll() {
        state = state * 16807 % 2147483647;
        if (state == 0) state = 2147483647;
        return static_cast<int>(state % 100);
    }
};

struct Entry {
    std::string key;
    bool once;
    float start, blend, speed;
};

class Actor {
public:
    Actor(const Race& race, Dice& dice, bool polymorphed) : race_(race), dice_(dice), polymorphed_(polymorphed) {}

    std::function<void(const std::string& key, int roll, int variant)> on_pick;
    std::function<void(const Entry& entry, int variant)> on_play;
    std::function<void()> on_hold;

    std::string mode;
    Entry current{};  // its key is empty before the first motion
    bool playing = false;
    int variant = 0;
    float time = 0, end = 0;
    std::deque<Entry> queue;

    bool is_polymorphed() const { return polymorphed_; }

    // key.polymorph
    void set_mode(const std::string& wanted) { mode = polymorphed_ ? "GENERAL" : wanted; }

    // queue.intercept
    bool intercept(const std::string& motion, bool once, float blend, float speed = 1) {
        const auto key = look_up(motion);
        if (!key) return false;
        queue.clear();
        start({*key, once, time, blend, speed});
        return true;
    }

    // queue.set-loop
    void set_loop(const std::string& motion, float blend, float speed = 1) {
        if (intercept(motion, false, blend, speed)) end = 0;
    }

    // move.stop
    void stop(float blend) {
        queue.clear();
        playing = false;
        set_loop("WAIT", blend);
    }

    // queue.push
    bool push(const std::string& motion, bool once, float blend, float speed = 1) {
        const auto key = look_up(motion);
        if (!key) return false;
        float due = playing && current.once ? end - blend : time;
        if (!queue.empty()) due = queue.back().start + race_.slots.at(queue.back().key)[0].length - blend;
        queue.push_back({*key, once, due, blend, speed});
        return true;
    }

    void update() {
        if (queue.empty() && playing && time > end) finish();
        if (!queue.empty() && queue.front().start <= time) {  // queue.start
            start(queue.front());
            queue.pop_front();
        }
    }

private:
    // key.own, key.parent and key.unregistered-mode
    std::optional<std::string> look_up(const std::string& motion) const {
        const std::string parent = mode.rfind("HORSE_", 0) == 0 ? "HORSE" : "GENERAL";
        for (const std::string& key : {mode + "/" + motion, parent + "/" + motion})
            if (race_.modes.count(mode) && race_.slots.count(key)) return key;
        return std::nullopt;
    }

    // pick.single, pick.weights and pick.remainder
    int pick(const std::string& key) {
        const auto& clips = race_.slots.at(key);
        if (clips.size() == 1) return 0;
        const int roll = dice_.roll();
        int picked = 0, sum = 0;
        for (size_t index = 0; index < clips.size() && sum <= roll; ++index)
            if ((sum += clips[index].weight) > roll) picked = static_cast<int>(index);
        on_pick(key, roll, picked);
        return picked;
    }

    void start(const Entry& entry) {
        variant = pick(entry.key);
        const Clip& clip = race_.slots.at(entry.key)[static_cast<size_t>(variant)];
        current = entry;
        playing = true;
        end = entry.start + clip.length / entry.speed;
        if (!clip.missing) on_play(entry, variant);  // duration.missing-clip
    }

    void finish() {
        static const std::set<std::string> held{"DAMAGE_FLYING", "DAMAGE_FLYING_BACK", "DEAD", "INTRO_SELECTED",
                                                "INTRO_NOT_SELECTED"};
        const std::string motion = current.key.substr(current.key.find('/') + 1);
        if (!current.once) {
            if (motion == "WAIT") push("WAIT", false, 0.5f);  // end.wait
        } else if (held.count(motion)) {                      // end.hold
            end += 3;
            on_hold();
        } else {  // end.once
            intercept("WAIT", false, 0.1f);
        }
    }

    const Race& race_;
    Dice& dice_;
    bool polymorphed_;
};

}  // namespace example
