extends SceneTree
## Speaks m2parity's protocol for the adapter.gd beside it. You need not edit this file.

const PROTOCOL := 1
## A script error only aborts its function, so it would pass for a mistake in the motion.
## This is text because Logger is new in Godot 4.5.
const ERROR_CATCHER := """extends Logger
var errors: Array[String]
func _log_error(_function, file, line, code, rationale, _notify, type, _backtraces) -> void:
	if type == ERROR_TYPE_SCRIPT:
		errors.append("%s:%d: %s %s" % [file, line, code, rationale])
"""

var _peer := StreamPeerTCP.new()
var _unread := PackedByteArray()
var _answer := PackedStringArray()
var _script_errors: Array[String] = []
var _adapter_script: GDScript
var _adapter: Node
var _tick := 0


func _initialize() -> void:
	# By the first frame, the project's autoloads are ready.
	await process_frame
	var folder: String = get_script().resource_path.get_base_dir()
	_adapter_script = load(folder.path_join("adapter.gd"))
	if _adapter_script == null or not _adapter_script.can_instantiate() or not _connect():
		quit(1)
		return
	_catch_script_errors()
	_greet()
	while _handle(_receive()):
		_flush()
	quit()


## Answers one request, and says whether the conversation goes on.
func _handle(request: Dictionary) -> bool:
	match request.type:
		"case":
			_run_case(request)
		"bye":
			return false
		_:
			_say({"type": "error", "message": "unknown request `%s`" % request.type})
	return true


func _run_case(case: Dictionary) -> void:
	_begin(case)
	for plan: Dictionary in case.ticks:
		_run_tick(plan)
	_say({"type": "end", "ticks": _tick})


## Each case gets a new adapter, so that nothing is carried over.
func _begin(case: Dictionary) -> void:
	if _adapter != null:
		_adapter.free()
	_tick = 0
	_adapter = _adapter_script.new()
	root.add_child(_adapter)
	_adapter.begin(case, _record)


func _run_tick(plan: Dictionary) -> void:
	for spawn: Dictionary in plan.spawns:
		_adapter.spawn(spawn)
	for step: Dictionary in plan.steps:
		var ok: Variant = _adapter.apply(step)
		if ok is bool:
			_record(step.actor, "result", {"do": step.do, "ok": ok})
	_adapter.tick(plan.ms / 1000.0)
	var states: Dictionary = _adapter.states()
	for actor: String in states:
		_record(actor, "state", states[actor])
	_tick += 1


func _record(actor: String, type: String, fields: Dictionary = {}) -> void:
	var record := {"tick": _tick, "type": type}
	if not actor.is_empty():
		record.actor = actor
	record.merge(fields)
	_say(record)


func _greet() -> void:
	var token := OS.get_environment("M2PARITY_TOKEN")
	var hello := {"type": "hello", "protocol": PROTOCOL, "token": token}
	hello.merge(_adapter_script.get_script_constant_map().get("GREETING", {}))
	_say(hello)
	_flush()


func _catch_script_errors() -> void:
	if ClassDB.class_exists("Logger"):
		var source := GDScript.new()
		source.source_code = ERROR_CATCHER
		source.reload()
		var catcher: Object = source.new()
		catcher.set("errors", _script_errors)
		OS.call("add_logger", catcher)


func _connect() -> bool:
	var address := OS.get_environment("M2PARITY_ADDRESS").split(":")
	if address.size() == 2 and address[0] == "127.0.0.1":
		_peer.connect_to_host(address[0], address[1].to_int())
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		printerr("No m2parity at M2PARITY_ADDRESS. Run `m2parity check --transport tcp`.")
		return false
	_peer.set_no_delay(true)
	return true


## Waits for the next request. A closed connection counts as `bye`.
func _receive() -> Dictionary:
	var end := _unread.find(10)
	while end < 0:
		var received := _peer.get_data(maxi(1, _peer.get_available_bytes()))
		if received[0] != OK:
			return {"type": "bye"}
		var searched := _unread.size()
		_unread.append_array(received[1])
		end = _unread.find(10, searched)
	var line := _unread.slice(0, end).get_string_from_utf8()
	_unread = _unread.slice(end + 1)
	return JSON.parse_string(line)


func _say(message: Dictionary) -> void:
	_answer.append(JSON.stringify(message, "", false, true) + "\n")


func _flush() -> void:
	if not _script_errors.is_empty():
		_answer.clear()
		_say({"type": "error", "message": _script_errors[0].strip_edges()})
		_script_errors.clear()
	_peer.put_data("".join(_answer).to_utf8_buffer())
	_answer.clear()
