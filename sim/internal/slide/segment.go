package slide

import (
	"math/bits"
	"unsafe"
)

const segmentCells = 64 * lanes

// segment is the assembly's scratch for the west and north faces of part of a row. It does rockFaces in three short
// loops, as in one long loop each vector would stall on its roots and quotients.
type segment struct {
	drops, squares, hardness [2][segmentCells]float32 //nolint:unused // only the assembly touches them

	from     int
	steep    uint64     // a bit for each vector in which something may move
	prefetch [3]uintptr // what the next loadRow reads
}

func newSegment() *segment {
	s := &segment{}
	for x := range segmentCells {
		s.hardness[0][x], s.hardness[1][x] = 1, 1
	}
	return s
}

// rockFaces is rules.rockFaces in assembly. The next loadRow begins at the cell prefetch.
func (w *worker) rockFaces(prefetch int) {
	r, f, s := w.rules, &w.window, w.segment
	for s.from = 0; s.from < len(f.west); s.from += segmentCells {
		to := min(s.from+segmentCells, len(f.west))
		findSteepAVX2(r, f, s, to)
		if s.steep == 0 {
			continue
		}
		s.steep = bits.Reverse64(s.steep) >> (64 - (to-s.from+lanes-1)/lanes)
		cell := prefetch + s.from
		s.prefetch = [3]uintptr{
			address(w.terrain.Heights, cell), address(w.rock.bedrock, cell), address(w.rock.bedrock, cell),
		}
		if f.here.beds != nil && r.loose == 0 {
			s.prefetch[2] = address(w.rock.shift, cell)
			hardenAVX2(f, s, to)
			if f.here.plain != nil {
				fadeBedsAVX2(f, s, to)
			}
		}
		switch {
		case r.loose == 1:
			looseAVX2(r, f, s, to)
		case r.creep == 1:
			rockCreepAVX2(r, f, s, to)
		default:
			rockTalusAVX2(r, f, s, to)
		}
	}
}

func address[T any](cells []T, cell int) uintptr { return uintptr(unsafe.Pointer(&cells[cell])) }
