// Root motion: how far the clips that are playing, or still fading out, carry a character.
// Names such as travel.move are rules of m2parity's docs/behaviour.md.
#pragma once

#include <list>

#include "example_actor.hpp"
#include "example_facing.hpp"

namespace example {

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator*(Vector a, float factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}

class Travel {
public:
    // travel.layers
    void add_layer(const Clip& clip, const Entry& entry, float time) {
        const float fade_in = layers_.empty() ? 0 : entry.blend;
        if (!layers_.empty()) layers_.back().fade_out = Fade{time, entry.blend};
        layers_.push_back({clip, entry.once, entry.speed, time, {time, fade_in}, std::nullopt});
        drop_faded();
    }

    // travel.clock and travel.stride. The time is the character's before the advance.
    void commit(float time, float advance) {
        const int step = static_cast<int>(time * 120);
        if (step <= 1 || step != clock_step_) {
            clock_step_ = step;
            for (Layer& layer : layers_) layer.clock = time;
            drop_faded();
        }
        stride_ += (advance - stride_) / 4;
    }

    // travel.move
    Vector movement(float heading) const {
        Vector sum;
        float weights = 0;
        for (const Layer& layer : layers_) {
            const float weight = weight_of(layer), length = layer.clip.length;
            if (weight <= 0.001f || !layer.clip.travel) continue;
            float seconds = stride_ * layer.speed;
            if (layer.once) {  // travel.once
                const float to = (layer.clock - layer.fade_in.start) * layer.speed;
                const float from = to - seconds;
                if (from >= length) continue;
                seconds = std::min(to, length) - std::max(from, 0.0f);
            }
            sum = sum + *layer.clip.travel * (weight * seconds / length);
            weights += weight;
        }
        if (weights == 0) return {};
        const float sine = std::sin(heading * RADIANS_PER_DEGREE);
        const float cosine = std::cos(heading * RADIANS_PER_DEGREE);
        const Vector turned{sum.x * cosine - sum.y * sine, sum.x * sine + sum.y * cosine, sum.z};
        return turned * (1 / weights);
    }

private:
    struct Fade {
        float start, seconds;

        float progress(float clock) const {
            const float share = std::clamp((clock - start) / seconds, 0.0f, 1.0f);
            return share * share * (3 - 2 * share);
        }
    };

    struct Layer {
        Clip clip;
        bool once;
        float speed, clock;
        Fade fade_in;
        std::optional<Fade> fade_out;
    };

    // travel.weight
    static float weight_of(const Layer& layer) {
        if (const auto& fade = layer.fade_out)
            return fade->seconds == 0 ? 1 : 1 - fade->progress(layer.clock);
        return layer.fade_in.seconds == 0 ? 1 : layer.fade_in.progress(layer.clock);
    }

    void drop_faded() {
        layers_.remove_if([](const Layer& layer) {
            return layer.fade_out && layer.clock >= layer.fade_out->start + layer.fade_out->seconds;
        });
    }

    std::list<Layer> layers_;  // the newest is last
    // The seconds of a clip that one tick covers. It follows the ticks' length, with a lag.
    float stride_ = 0.03f;
    int clock_step_ = 0;
};

}  // namespace example
