// Where a character faces, and its two ways of turning: over a set time, and at a set rate.
// All angles are degrees. Names such as walk.steer are rules of m2parity's docs.
#pragma once

#include <algorithm>
#include <cmath>

namespace example {

constexpr float RADIANS_PER_DEGREE = 3.14159265f / 180;

inline float wrap(float angle) { return std::fmod(angle + 360, 360.0f); }

class Facing {
public:
    // Where its model looks, where it travels, and where its turn ends.
    float angle = 0, heading = 0, goal = 0;

    void set(float to) {
        angle = goal = to;
        turning_ = false;
    }

    // turn.blend
    void turn_to(float to, float time) {
        if (angle == to) return;
        goal = to;
        turning_ = true;
        from_ = std::fmod(angle, 360.0f);
        began_ = time;
    }

    // The turn phase.
    void update_turn(float time) {
        if (!turning_ || time >= began_ + TURN_SECONDS) {
            angle = goal;
            return;
        }
        const float share = (time - began_) / TURN_SECONDS;
        if (from_ < goal && std::floor(360 - goal + from_) < goal - from_)
            angle = 360 + from_ + (goal - 360 - from_) * share;
        else if (from_ >= goal && 360 - from_ + goal <= from_ - goal)
            angle = from_ + (goal + 360 - from_) * share;
        else
            angle = from_ + (goal - from_) * share;
        heading = angle;
    }

    // walk.steer
    void steer(float to) {
        const float apart = std::abs(to - angle);
        rate_ = std::min(apart, 360 - apart) > 45 ? FAST_RATE : SLOW_RATE;
        heading = wrap(to);
        side_ = way(angle, heading);
    }

    // walk.swing
    void swing(float seconds) {
        if (side_ == Side::None) return;
        const float direction = way(angle, heading) == Side::Left ? 1.0f : -1.0f;
        float swung = wrap(angle + direction * rate_ * seconds);
        if (way(swung, heading) != side_) {
            swung = heading;
            side_ = Side::None;
        }
        set(swung);
    }

private:
    enum class Side { None, Left, Right };
    static constexpr float TURN_SECONDS = 0.1f, FAST_RATE = 1200, SLOW_RATE = 500;

    static Side way(float from, float to) {
        if (from < 180) return to < from || 360 - to + from < 180 ? Side::Right : Side::Left;
        return to > from || 360 - from + to < 180 ? Side::Left : Side::Right;
    }

    bool turning_ = false;
    float from_ = 0, began_ = 0, rate_ = 0;
    Side side_ = Side::None;
};

}  // namespace example
