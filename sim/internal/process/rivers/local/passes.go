package local

import "github.com/gully/gully/internal/kernel"

// How many passes there are of each kind. Each needs one more ring of cells around a tile, as does findReceivers, but
// cutFirst looks at no neighbour.
const (
	raisePasses = 2 // hollows up to twice this across are filled
	lowerPasses = 7
	reach       = 10 // of gather, and of cut
	halo        = raisePasses + lowerPasses + 1 + 2*reach - 1
)

// The sides that the last lowerWater and cutLast write.
const levelSide, lastSide = (raisePasses + lowerPasses) % 2, halo % 2

type passKernel = kernel.Kernel[window, kernel.None]

// pass runs a kernel on a window, less some rings of cells at its edge.
type pass struct {
	anywhere *passKernel
	inside   *passKernel // nil, or a quicker one for the live columns
	inset    int
}

// side is that of the double buffers which the pass writes.
func (p pass) side() int { return p.inset % 2 }

// passesFor returns all that come before cutLast.
func passesFor(hardRock bool) []pass {
	passes := []pass{{loadAnywhereKernel, loadInsideKernel, 0}, {sharpenKernel, nil, 1}}
	inset := 0
	spread := func(k *passKernel, times int) {
		for range times {
			inset++
			passes = append(passes, pass{k, nil, inset})
		}
	}
	spread(raiseWaterKernel, raisePasses)
	spread(lowerWaterKernel, lowerPasses)
	spread(findReceiversKernel, 1)
	spread(gatherFirstKernel, 1)
	spread(gatherKernel, reach-2)
	spread(gatherLastKernel, 1)
	if hardRock {
		passes = append(passes, pass{hardenAnywhereKernel, hardenInsideKernel, inset})
	}
	passes = append(passes, pass{prepareKernel, nil, inset}, pass{cutFirstKernel, nil, inset})
	spread(cutKernel, reach-2)
	return passes
}
