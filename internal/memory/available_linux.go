package memory

import (
	"os"
	"runtime"
)

func measure() room { return readLinux(os.DirFS("/"), runtime.GOMAXPROCS(0)) }
