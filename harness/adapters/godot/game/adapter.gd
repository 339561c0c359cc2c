extends Node
## Connects a port to m2parity at the game level: packets go in, and positions and motions come out.
## Point it at your own network code and characters in place of example_client.gd.

const Client := preload("example_client.gd")
const Character := preload("example_character.gd")

## Only what is declared here is judged. Add to it as the port grows.
const GREETING := {
	"name": "Godot game example",
	"steps": ["gc_add", "gc_remove", "gc_move", "gc_walk_mode"],
	"records": ["pick", "play", "despawn"],
	"state": ["time", "mode", "motion", "variant", "play", "alpha", "at", "facing"],
	"features": ["simulation"],
	"aids": ["wire", "races", "motions"],
}
## Raise it when a snapshot's shape changes.
const STATE_VERSION := 1

var _client: Client
## A port knows a character by its VID, and a trace by its id.
var _ids := {}
var _controller := 0


## A case begins. Call `record` with a character's id, a record's type and its fields.
## For a packet that your port sends, that is record.call(id, "send", {"bytes": b.hex_encode()}).
func begin(case: Dictionary, record: Callable) -> void:
	var main_vid := 0
	for character: Dictionary in case.characters:
		_ids[int(character.vid)] = character.id
		if character.main:
			main_vid = int(character.vid)
			_controller = int(case.get("control", {}).get(character.id, 0))
	_client = Client.new(main_vid, case.races, case.motions, int(case.seed))
	_client.happened.connect(
		func(vid: int, type: String, fields: Dictionary) -> void:
			record.call(_ids[vid], type, fields)
	)


## A tick begins. Wherever your port reads a clock, it must get this one, in ms.
func set_clock(server_time: int) -> void:
	_client.server_time = server_time


## A packet arrives. A step without `bytes` is the player's input, which the example does not take.
func apply(step: Dictionary) -> Variant:
	_client.receive(step.bytes.hex_decode())
	return null


## The rest of a tick.
func tick(delta: float) -> void:
	_client.tick(delta)


## Each character's declared state fields, by its id.
func states() -> Dictionary:
	var all := {}
	for character: Character in _client.characters():
		all[_ids[character.vid]] = {
			"time": character.actor.time,
			"mode": character.actor.mode,
			"motion": character.actor.motion,
			"variant": character.actor.variant,
			"play": character.actor.play,
			"alpha": character.alpha,
			"at": character.at.to_array(),
			"facing": character.facing.angle,
		}
	return all


## From here on is the feature `simulation`, for `m2parity check --rollback 8`.
## A snapshot is plain data, to which protocol.gd adds a checksum.
func capture_state() -> Dictionary:
	return {"version": STATE_VERSION, "client": _client.save()}


## Gives the reason to refuse a snapshot, or "".
func validate_state(state: Dictionary) -> String:
	return "" if state.get("version") == STATE_VERSION else "the snapshot is of another version"


## The snapshot has been validated.
func restore_state(state: Dictionary) -> void:
	_client.restore(state.client)


## Gives the reason to refuse an input, or "". Only peer 0, the authority, sends packets.
func validate_input(sender: int, input: Dictionary) -> String:
	var may_send: bool = sender == 0 or (sender == _controller and "bytes" not in input)
	return "" if may_send else "the sender may not send that"
