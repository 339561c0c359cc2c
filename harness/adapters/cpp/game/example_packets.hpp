// The packets that the example handles, as m2parity's docs/game-format.md lays them out.
// They are little-endian, as the machine must be.
#pragma once

#include <cstdint>

namespace example {

enum class Header : uint8_t { Add = 1, Remove = 2, Move = 3, WalkMode = 111, Details = 136 };
enum class Kind : uint8_t { Monster = 0, Npc = 1, Stone = 2, Door = 4, Pc = 6 };
enum class Entrance : uint8_t { None, Dead, Spawn };
// What a move packet asks for. Skill + n is SKILL_n.
enum class Function : uint8_t { Wait, Move, Attack, Combo, MobSkill, Skill = 128 };

#pragma pack(push, 1)

struct AddPacket {
    Header header;
    uint32_t vid;
    float facing;
    int32_t x, y, z;
    Kind kind;
    uint16_t race;
    uint8_t move_speed, attack_speed;
    Entrance entrance;
    uint64_t affects;
};

// It follows the AddPacket of a pc or an npc.
struct DetailsPacket {
    Header header;
    uint32_t vid;
    char name[25];
    uint16_t armour, weapon, head, hair;
    uint8_t empire;
    uint32_t guild, level;
    int16_t alignment;
    uint8_t pk_mode;
    uint32_t horse;
};

struct MovePacket {
    Header header;
    Function function;
    uint8_t arg, rot;
    uint32_t vid;
    int32_t x, y;
    uint32_t time, duration;
};

struct WalkModePacket {
    Header header;
    uint32_t vid;
    uint8_t walking;
};

struct RemovePacket {
    Header header;
    uint32_t vid;
};

#pragma pack(pop)

}  // namespace example
