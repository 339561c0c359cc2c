import app
import gestures

ROOT = "d:/ymir work/pc/"
HORSES = TRUE
LINES = {}

def Load(name):
	try:
		lines = open(name).readlines()
	except IOError:
		app.Abort()
		return
	for line in lines:
		if not line.strip():
			continue
		key, value = line.split("\t")
		LINES[key] = value

Load("%s/absent.txt" % app.GetLocalePath())
