extends RefCounted
## A position or a movement in the client's axes: centimetres, with z up. It is never changed.
## A Vector3 has 32 bits, which far out on a map tell apart only 1/64 of a centimetre.

const Point := preload("example_point.gd")

var x: float
var y: float
var z: float


func _init(axes: Array = [0.0, 0.0, 0.0]) -> void:
	x = axes[0]
	y = axes[1]
	z = axes[2]


## The map's y runs the other way.
static func on_map(packet: Dictionary) -> Point:
	return Point.new([packet.x, -packet.y, 0.0])


func to_array() -> Array:
	return [x, y, z]


func is_zero() -> bool:
	return x == 0.0 and y == 0.0 and z == 0.0


func plus(other: Point) -> Point:
	return Point.new([x + other.x, y + other.y, z + other.z])


func times(factor: float) -> Point:
	return Point.new([x * factor, y * factor, z * factor])


func turned(degrees: float) -> Point:
	var angle := deg_to_rad(degrees)
	return Point.new([x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle), z])


## Over the ground.
func distance_to(other: Point) -> float:
	return sqrt((other.x - x) ** 2 + (other.y - y) ** 2)


## The facing that leads there: 0 is toward -y, and 90 toward +x. The client floors the way first.
func bearing_to(other: Point) -> float:
	var east := floorf(other.x - x)
	var north := floorf(other.y - y)
	if east == 0.0 and north == 0.0:
		return 90.0
	return fposmod(rad_to_deg(atan2(east, -north)), 360.0)
