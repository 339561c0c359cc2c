// Connects a port to m2parity at the game level: packets go in, and positions and motions come out.
// Point it at your own network code and characters in place of example_client.hpp.
#include "m2parity.hpp"

#include "example_aids.hpp"
#include "example_client.hpp"

using example::Character;
using m2parity::Json;

class ExampleAdapter : public m2parity::Adapter {
public:
    // For a packet that your port sends, call
    // record(id, "send", Json::object({{"bytes", Json::hex(&packet, sizeof packet)}})).
    ExampleAdapter(const Json& request, const m2parity::Record& record)
        : client_(example::read_races(request), request["seed"].whole()) {
        for (const Json& character : request["characters"].items()) {
            const auto vid = static_cast<uint32_t>(character["vid"].whole());
            ids_[vid] = character["id"].text();
            if (character["main"].flag()) client_.main_vid = vid;
        }
        client_.on_create = [this, record](Character& character) {
            example::record_events(character, ids_.at(character.vid), record);
        };
        client_.on_despawn = [this, record](const Character& character) {
            record(ids_.at(character.vid), "despawn", Json::object());
        };
    }

    // Wherever your port reads a clock, it must get this one.
    void set_clock(uint32_t server_time) override { client_.server_time = server_time; }

    // A step without `bytes` is the player's input, which the example does not take.
    std::optional<bool> apply(const Json& step) override {
        client_.receive(step["bytes"].bytes());
        return std::nullopt;
    }

    void tick(float seconds) override { client_.tick(seconds); }

    Json states() const override {
        Json all = Json::object();
        for (const auto& [vid, character] : client_.present)
            all.add(ids_.at(vid), state_of(character));
        for (const Character& character : client_.leaving)
            all.add(ids_.at(character.vid), state_of(character));
        return all;
    }

private:
    static Json state_of(const Character& character) {
        const std::string& key = character.current.key;
        const example::Vector& at = character.at;
        return Json::object({{"time", character.time},
                             {"mode", character.mode},
                             {"motion", key.empty() ? Json() : Json(key)},
                             {"variant", character.variant},
                             {"play", character.play()},
                             {"alpha", character.alpha},
                             {"at", Json::array({at.x, at.y, at.z})},
                             {"facing", character.facing.angle}});
    }

    example::Client client_;
    // A port knows a character by its VID, and a trace by its id.
    std::map<uint32_t, std::string> ids_;
};

int main() {
    // Only what is declared here is judged. Add to it as the port grows.
    return m2parity::serve<ExampleAdapter>(Json::object({
        {"name", "C++ game example"},
        {"steps", Json::array({"gc_add", "gc_remove", "gc_move", "gc_walk_mode"})},
        {"records", Json::array({"pick", "play", "despawn"})},
        {"state",
         Json::array({"time", "mode", "motion", "variant", "play", "alpha", "at", "facing"})},
        {"aids", Json::array({"wire", "pack", "races", "motions"})},
    }));
}
