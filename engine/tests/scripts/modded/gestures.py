import settings
from chr import *

FILES = [(MOTION_CLAP, "clap"), (MOTION_DANCE_1, "dance")]

def Register(mode, folder="all"):
	import chrmgr
	chrmgr.SetPathName(settings.ROOT + folder + "/action/")
	for motion, name in FILES:
		chrmgr.RegisterMotionData(mode, motion, name + ".msa")
