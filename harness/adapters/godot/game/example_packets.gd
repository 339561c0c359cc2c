extends RefCounted
## Cuts the server's byte stream into packets. The layouts are in m2parity's docs/game-format.md.

const ADD := 1
const REMOVE := 2
const MOVE := 3
const WALK_MODE := 111
const DETAILS := 136
const SIZES := {ADD: 35, REMOVE: 5, MOVE: 24, WALK_MODE: 6, DETAILS: 54}

## What has arrived and is not yet handled.
var unread := PackedByteArray()


## Takes the next packet off the stream. Empty if no whole one is there.
func next() -> Dictionary:
	if unread.is_empty() or unread.size() < SIZES[unread[0]]:
		return {}
	var packet := _parse(unread)
	packet.header = unread[0]
	unread = unread.slice(SIZES[unread[0]])
	return packet


static func _parse(bytes: PackedByteArray) -> Dictionary:
	match bytes[0]:
		ADD:
			return {
				"vid": bytes.decode_u32(1),
				"facing": bytes.decode_float(5),
				"x": bytes.decode_s32(9),
				"y": bytes.decode_s32(13),
				"kind": bytes[21],
				"race": bytes.decode_u16(22),
				"move_speed": bytes[24],
				"attack_speed": bytes[25],
				"entrance": bytes[26],
				"weapon": 0,
			}
		DETAILS:
			return {"vid": bytes.decode_u32(1), "weapon": bytes.decode_u16(32)}
		MOVE:
			return {
				"function": bytes[1],
				"arg": bytes[2],
				"facing": bytes[3] * 5.0,
				"vid": bytes.decode_u32(4),
				"x": bytes.decode_s32(8),
				"y": bytes.decode_s32(12),
				"time": bytes.decode_u32(16),
			}
		WALK_MODE:
			return {"vid": bytes.decode_u32(1), "walking": bytes[5] != 0}
	return {"vid": bytes.decode_u32(1)}
