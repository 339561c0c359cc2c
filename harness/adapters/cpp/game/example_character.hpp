// A character that the server drives: it runs to the point of each command, and acts there.
// Names such as command.due are rules of m2parity's docs/game.md.
#pragma once

#include "example_actor.hpp"
#include "example_facing.hpp"
#include "example_packets.hpp"
#include "example_travel.hpp"

namespace example {

// The map's y runs the other way.
inline Vector on_map(int x, int y) { return {static_cast<float>(x), static_cast<float>(-y), 0}; }

// Over the ground.
inline float distance(Vector a, Vector b) { return std::hypot(b.x - a.x, b.y - a.y); }

// The facing that leads there: 0 is toward -y, and 90 toward +x.
inline float bearing(Vector from, Vector to) {
    const float x = std::floor(to.x - from.x), y = std::floor(to.y - from.y);
    return x == 0 && y == 0 ? 90 : wrap(std::atan2(x, -y) / RADIANS_PER_DEGREE);
}

// add.mode, by the weapon's item. A real port looks up the item's type.
inline const char* mode_for(int weapon) {
    switch (weapon) {
    case 10: return "ONEHAND_SWORD";
    case 1000: return "DUALHAND_SWORD";
    case 2000: return "BOW";
    case 3000: return "TWOHAND_SWORD";
    case 5000: return "BELL";
    case 7000: return "FAN";
    case 27400: return "FISHING";
    default: return "GENERAL";
    }
}

class Character : public Actor {
public:
    Character(const AddPacket& packet, const Race& own_race, Dice& dice)
        : Actor(own_race, dice, packet.kind == Kind::Pc && packet.race >= 8), vid(packet.vid) {}

    const uint32_t vid;
    Facing facing;
    Vector at;
    float alpha = 0;

    // add.create
    void enter(const AddPacket& packet, int weapon) {
        at = on_map(packet.x, packet.y);
        facing.set(packet.facing);
        move_speed_ = packet.move_speed / 100.0f;
        attack_speed_ = packet.attack_speed / 100.0f;
        set_mode(mode_for(weapon));
        const bool spawns = packet.entrance == Entrance::Spawn && packet.kind != Kind::Pc;
        intercept(spawns ? "SPAWN" : "WAIT", spawns, BLEND);  // add.entrance
    }

    // command.due
    void queue_command(const MovePacket& packet, uint32_t server_time) {
        const int64_t sent = packet.time;
        gap_ = (70 * gap_ + 30 * (server_time - sent)) / 100;
        commands_.push_back({packet.function, packet.arg, on_map(packet.x, packet.y),
                             packet.rot * 5.0f, sent + gap_});
    }

    // move.gait
    void set_walking(bool walking) {
        walking_ = walking;
        if (motion() == (walking ? "RUN" : "WALK")) move();
    }

    // A character's phases of game.order.
    void run_phases(uint32_t server_time) {
        take_commands(server_time);
        facing.update_turn(time);
        if (motion() != "WAIT") movement_ = travel_.movement(facing.heading);  // travel.wait
        if (movement_.x != 0 || movement_.y != 0 || movement_.z != 0) at.z = 0;  // game.ground
        if (going_ && is_moving()) approach();
        if (is_moving()) facing.swing(last_advance_);
        update();
    }

    void commit(float seconds) {
        travel_.commit(time, seconds);
        time += seconds;
        last_advance_ = seconds;
        if (fading_in_) {  // alpha.fade
            alpha = std::min(time / FADE_IN_SECONDS, 1.0f);
            fading_in_ = alpha < 1;
        }
        at = at + movement_;
        movement_ = {};
    }

private:
    static constexpr float BLEND = 0.1f, GAIT_BLEND = 0.15f, FADE_IN_SECONDS = 0.5f;
    static constexpr int NORMAL_ATTACK_INDEX = 13, MOVING_SKILL_FLAG = 16;

    struct Command {
        Function function;
        int arg;
        Vector point;
        float facing;
        int64_t due;
    };

    void play_clip() override {
        Actor::play_clip();
        travel_.add_layer(clip(), current, time);
    }

    void take_commands(uint32_t server_time) {
        while (!commands_.empty() && commands_.front().due <= server_time) {
            const Command command = commands_.front();
            commands_.pop_front();
            if (is_casting() && !clip().can_cancel) return;  // command.lost
            const float way = distance(at, command.point);
            const bool is_far = command.function == Function::Wait ? way > 1 : way >= 50;
            is_far || command.function == Function::Move ? set_off(command) : obey_here(command);
        }
    }

    // command.set-off: the clip's travel carries it there, whatever the packet's duration.
    void set_off(const Command& command) {
        source_ = at;
        then_ = command;
        going_ = true;
        if (!is_moving()) move();
    }

    // command.wait and command.near
    void obey_here(const Command& command) {
        going_ = false;
        if (is_moving() || (command.function == Function::Wait && !is_waiting())) halt();
        at = command.point;
        if (command.function == Function::Attack || command.function == Function::MobSkill)
            facing.turn_to(command.facing, time);
        else if (command.function != Function::Combo)
            face_at_once(command.facing);
        act(command);
    }

    // The arrival phase.
    void approach() {
        facing.steer(bearing(source_, then_.point));
        const float total = distance(source_, then_.point), done = distance(source_, at);
        if (total - done < -100) {  // arrive.overshoot
            source_ = at;
            facing.steer(bearing(at, then_.point));
            if (then_.function == Function::Move) then_.function = Function::Wait;
        } else if (done <= total && total <= distance(source_, at + movement_)) {
            arrive();
        }
    }

    void arrive() {
        if (then_.function == Function::Move) return;  // arrive.move: it runs on
        if (then_.function == Function::Wait || then_.function >= Function::Skill) {
            facing.steer(then_.facing);
            facing.turn_to(then_.facing, time);
        } else if (then_.function != Function::Combo) {
            face_at_once(then_.facing);
        }
        if (then_.function < Function::Skill) {  // arrive.wait and arrive.act, not arrive.skill
            halt();
            movement_ = {};
            at = then_.point;
        }
        act(then_);
    }

    // Starts the motion that a command asks for, if any.
    void act(const Command& command) {
        const int skill = static_cast<int>(command.function) - static_cast<int>(Function::Skill);
        const int step = command.arg - NORMAL_ATTACK_INDEX;
        if (command.function == Function::Attack && race().normal_attacks.count(mode))
            strike(race().normal_attacks.at(mode), command.facing);
        else if (command.function == Function::Combo)
            strike(step ? "COMBO_ATTACK_" + std::to_string(step) : "NORMAL_ATTACK", command.facing);
        else if (command.function == Function::MobSkill)
            intercept("SPECIAL_" + std::to_string(command.arg + 1), true, BLEND);
        else if (skill >= 0)
            use_skill("SKILL_" + std::to_string(skill), (command.arg & MOVING_SKILL_FLAG) != 0);
    }

    // attack.direct
    void strike(const std::string& attack, float toward) {
        if (!is_waiting()) halt();
        facing.turn_to(toward, time);
        facing.heading = toward;
        intercept(attack, true, BLEND, attack_speed_);
    }

    // skill.use and walk.skill
    void use_skill(const std::string& skill, bool moves) {
        going_ = moves;
        if (moves && !is_moving()) move();
        if (!moves && is_moving()) stop(GAIT_BLEND);
        facing.steer(facing.goal);
        intercept(skill, true, BLEND);
    }

    void face_at_once(float angle) {
        facing.steer(angle);
        facing.set(angle);
    }

    // move.gait
    void move() { set_loop(walking_ ? "WALK" : "RUN", GAIT_BLEND, move_speed_); }

    // walk.halt
    void halt() {
        going_ = false;
        stop(GAIT_BLEND);
    }

    bool is_waiting() const {
        return motion() == "WAIT" || motion() == "INTRO_WAIT" || motion() == "STOP";
    }
    bool is_moving() const { return motion() == "WALK" || motion() == "RUN"; }
    bool is_casting() const {
        return motion().rfind("SKILL_", 0) == 0 || motion().rfind("SPECIAL_", 0) == 0;
    }

    Travel travel_;
    Vector movement_, source_;
    float move_speed_ = 1, attack_speed_ = 1, last_advance_ = 0;
    bool fading_in_ = true, walking_ = false, going_ = false;
    std::deque<Command> commands_;
    int64_t gap_ = 0;  // how late commands come on average, in ms
    Command then_{};   // to be carried out on arrival at its point
};

}  // namespace example
