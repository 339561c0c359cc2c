extends Node
## Connects a port to m2parity. Point it at your own actors in place of example_actor.gd.

const Actor := preload("example_actor.gd")

## Only what is declared here is judged. Add to it as the port grows.
const GREETING := {
	"name": "Godot example",
	"steps":
	[
		"set_loop",
		"intercept_once",
		"intercept_loop",
		"push_once",
		"push_loop",
		"set_mode",
		"move",
		"stop",
	],
	"records": ["pick", "play", "hold", "result"],
	"state": ["time", "mode", "motion", "variant", "play", "start", "end", "speed", "queue"],
	"features": ["simulation"],
	"aids": ["races"],
}
## Raise it when a snapshot's shape changes.
const STATE_VERSION := 1

var _record: Callable
var _races: Dictionary
var _dice: Actor.Dice
var _actors := {}
var _control: Dictionary


## A case begins. Call `record` with an actor's id, a record's type and its fields.
func begin(case: Dictionary, record: Callable) -> void:
	_record = record
	_races = case.races
	_control = case.get("control", {})
	_dice = Actor.Dice.new(case.seed)


func spawn(spec: Dictionary) -> void:
	var actor := _add_actor(spec.id, int(spec.race))
	actor.time = spec.age
	actor.polymorphed = spec.kind == "poly" or (spec.kind == "pc" and spec.race >= 8)
	actor.mode = spec.mode
	actor.intercept("WAIT", "loop", 0.1)


func _add_actor(id: String, race: int) -> Actor:
	var actor := Actor.new(_races[str(race)], _dice)
	actor.set_meta("race", race)
	actor.happened.connect(
		func(type: String, fields: Dictionary) -> void: _record.call(id, type, fields)
	)
	_actors[id] = actor
	return actor


## Gives the step's `result`, or null if it has none.
func apply(step: Dictionary) -> Variant:
	var actor: Actor = _actors[step.actor]
	match step.do:
		"intercept_once":
			return actor.intercept(step.motion, "once", step.blend, step.speed)
		"intercept_loop":
			return actor.intercept(step.motion, "loop", step.blend)
		"push_once":
			return actor.push(step.motion, "once", step.blend, step.speed)
		"push_loop":
			return actor.push(step.motion, "loop", step.blend, step.speed)
		"set_loop":
			actor.set_loop(step.motion, step.blend, step.speed)
		"set_mode":
			actor.mode = step.mode
		"move":
			actor.set_loop("RUN", 0.15)
		"stop":
			actor.stop(step.blend)
	return null


## The rest of a tick, after its spawns and steps.
func tick(delta: float) -> void:
	for actor: Actor in _actors.values():
		actor.update()
	for actor: Actor in _actors.values():
		actor.time += delta


## Each actor's declared state fields, by its id.
func states() -> Dictionary:
	var all := {}
	for id: String in _actors:
		var actor: Actor = _actors[id]
		var state := {}
		for field: String in GREETING.state:
			state[field] = actor.get(field)
		state.queue = actor.queue.map(
			func(entry: Dictionary) -> Dictionary:
				return {"motion": entry.key, "play": entry.play, "start": entry.start}
		)
		all[id] = state
	return all


## From here on is the feature `simulation`, for `m2parity check --rollback 8`. Its `simulate_tick`
## is the functions above. A snapshot is plain data, to which protocol.gd adds a checksum.
func capture_state() -> Dictionary:
	var actors := []
	for id: String in _actors:
		var actor: Actor = _actors[id]
		actors.append({"id": id, "race": actor.get_meta("race"), "fields": actor.save()})
	return {"version": STATE_VERSION, "dice": _dice.state, "actors": actors}


## Gives the reason to refuse a snapshot, or "".
func validate_state(state: Dictionary) -> String:
	return "" if state.get("version") == STATE_VERSION else "the snapshot is of another version"


## The snapshot has been validated.
func restore_state(state: Dictionary) -> void:
	_dice.state = state.dice
	_actors.clear()
	for saved: Dictionary in state.actors:
		_add_actor(saved.id, saved.race).restore(saved.fields)


## Gives the reason to refuse an input, or "". Peer 0 is the authority.
func validate_input(sender: int, input: Dictionary) -> String:
	if input.actor not in _actors:
		return "there is no such actor"
	var may_drive := sender == 0 or sender == int(_control.get(input.actor, 0))
	return "" if may_drive else "the sender does not control that actor"


func states_equal(a: Variant, b: Variant, tolerance: float) -> bool:
	if typeof(a) != typeof(b):
		return false
	if a is Dictionary:
		return a.keys() == b.keys() and states_equal(a.values(), b.values(), tolerance)
	if a is Array:
		var is_equal := func(index: int) -> bool: return states_equal(a[index], b[index], tolerance)
		return a.size() == b.size() and range(a.size()).all(is_equal)
	return absf(a - b) <= tolerance if a is float else a == b
