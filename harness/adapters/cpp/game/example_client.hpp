// A small port that shows other characters: it handles packets and runs the tick.
// Names such as net.budget are rules of m2parity's docs/game.md.
#pragma once

#include <cstring>
#include <list>
#include <stdexcept>

#include "example_character.hpp"

namespace example {

class Client {
public:
    Client(std::map<int, Race> races, int seed) : races_(std::move(races)), dice_{seed} {}

    std::function<void(Character&)> on_create;
    std::function<void(const Character&)> on_despawn;

    uint32_t main_vid = 0;
    uint32_t server_time = 0;  // in ms
    std::map<uint32_t, Character> present;
    std::list<Character> leaving;  // in the order in which they were removed

    void receive(const std::vector<uint8_t>& bytes) {
        unread_.insert(unread_.end(), bytes.begin(), bytes.end());
    }

    // game.order
    void tick(float seconds) {
        // net.budget
        for (int handled = 0; !unread_.empty() && (loading_ || handled < 3); ++handled) handle();
        loading_ = false;
        for (auto& entry : present) entry.second.run_phases(server_time);
        for (auto& entry : present) entry.second.commit(seconds);
        for (Character& character : leaving) {
            character.run_phases(server_time);
            character.commit(seconds);
            character.alpha -= 1.5f * seconds;  // add.remove
            if (character.alpha < 0) on_despawn(character);
        }
        leaving.remove_if([](const Character& character) { return character.alpha < 0; });
    }

private:
    template <class Packet>
    Packet take() {
        if (unread_.size() < sizeof(Packet)) throw std::runtime_error("a packet is cut short");
        Packet packet;
        std::memcpy(&packet, unread_.data(), sizeof packet);
        unread_.erase(unread_.begin(), unread_.begin() + sizeof packet);
        return packet;
    }

    // net.unknown: a packet about a character that is not present does nothing.
    void handle() {
        switch (static_cast<Header>(unread_.front())) {
        case Header::Add:
            half_added_ = take<AddPacket>();
            if (half_added_.kind != Kind::Pc && half_added_.kind != Kind::Npc) add(half_added_, 0);
            return;
        case Header::Details:
            return add(half_added_, take<DetailsPacket>().weapon);
        case Header::Move:
            if (const auto packet = take<MovePacket>(); packet.vid != main_vid)
                if (Character* mover = find(packet.vid)) mover->queue_command(packet, server_time);
            return;
        case Header::WalkMode:
            if (const auto packet = take<WalkModePacket>(); Character* walker = find(packet.vid))
                walker->set_walking(packet.walking != 0);
            return;
        case Header::Remove:
            if (Character* leaver = find(take<RemovePacket>().vid)) {
                leaver->alpha = 1;
                leaving.push_back(*leaver);
                present.erase(leaving.back().vid);
            }
            return;
        }
        throw std::runtime_error("the example does not know this packet");
    }

    Character* find(uint32_t vid) {
        const auto found = present.find(vid);
        return found == present.end() ? nullptr : &found->second;
    }

    void add(const AddPacket& packet, int weapon) {
        const uint32_t vid = packet.vid;
        const int race = packet.race;
        if (const Character* old = find(vid)) {  // add.again
            on_despawn(*old);
            present.erase(vid);
        }
        present.try_emplace(vid, packet, races_.at(race), dice_);
        Character& character = present.at(vid);
        on_create(character);
        character.enter(packet, weapon);
    }

    std::map<int, Race> races_;
    Dice dice_;
    std::vector<uint8_t> unread_;
    bool loading_ = true;
    AddPacket half_added_{};  // of a pc or an npc, waiting for its second packet
};

}  // namespace example
