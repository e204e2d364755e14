package terrain

import (
	"math"

	"github.com/gully/gully/internal/gpu"
)

var accountKernel = NewKernel("account", SumsGLSL+glsl("account.glsl")).WithWeight(pieceRows)

// Ledger accounts for the map's material, in metres of height times cells.
// Eroded - Deposited = Exported + what the running process has in transit.
type Ledger struct {
	Eroded, Deposited float64 // each cell's net fall and rise between two Accounts, without uplift
	Exported          float64 // what left the map or reached the sea, less what came in
	Uplifted          float64
	Edited            float64 // by brushes and filters
	Resampled         float64 // gained by rounding to a coarser quantum, and by what a pyramid moves
}

// totals is the ledger since the quantum was last chosen, in exact units. earlier is the ledger up to then.
type totals struct {
	earlier                     Ledger
	eroded, deposited, uplifted int64
	marginBaseline              int64 // the margin's volume if nothing had come or gone
	mapLand, marginLand         int64 // live cells
}

// Ledger returns the totals so far, including what has changed since the last Account.
func (t *Terrain) Ledger() Ledger {
	now := t.measure()
	return t.ledger(&now)
}

func (t *Terrain) ledger(now *mapStats) Ledger {
	t.syncCounters()
	l := t.earlier
	l.Eroded += float64(t.eroded+now.fall) * t.Quantum
	l.Deposited += float64(t.deposited+now.rise) * t.Quantum
	l.Exported += float64(t.Lost+now.marginVolume-t.marginBaseline) * t.Quantum
	l.Uplifted += float64(t.uplifted) * t.Quantum
	return l
}

// times returns the ledger for cells that are that many times smaller.
func (l Ledger) times(ratio float64) Ledger {
	for _, volume := range []*float64{&l.Eroded, &l.Deposited, &l.Exported, &l.Uplifted, &l.Edited, &l.Resampled} {
		*volume = float64(*volume * ratio)
	}
	return l
}

// fall is what a cell has lost since the last Account.
func (s *State) fall(cell int) int32 {
	if s.Bedrock[cell] == Held {
		return 0
	}
	return s.accounted[cell] + s.risen - s.Heights[cell]
}

// Account calls Record, and enters what has changed since the last Account in the ledger and in the maps of wear and
// deposit. With keepWater the depths stay as they are. Otherwise a deposit displaces the water that it was laid in.
func (t *Terrain) Account(keepWater bool) {
	t.RefreshRim()
	displace := t.Water != nil && !keepWater
	if t.Device != nil {
		t.Record()
		uniforms := t.Uniforms()
		water := t.Buffers.wear // any buffer will do where none is read
		if displace {
			uniforms.displace = 1
			water = t.Buffers.Water
		}
		t.Dispatch(accountKernel, t.Width, Pieces(t.Height), uniforms, t.Buffers.accounted,
			t.Buffers.wear, t.Buffers.deposit, water)
		return
	}
	hidden := max(t.inset, 0)
	sums := make([]cellStats, t.Pool.Size())
	t.Pool.Rows(t.Rows, t.Columns, func(part, from, to int) {
		var sum cellStats
		for y := from; y < to; y++ {
			t.recordRow(t.Index(0, y))
			if !t.inMargin(hidden, y) {
				t.accountRun(&sum, t.Index(hidden, y), t.Columns-2*hidden, displace)
			}
		}
		sums[part] = sum
	})
	for _, sum := range sums {
		t.eroded += sum.fall
		t.deposited += sum.rise
	}
	t.risen = 0
	t.refreshBedrockRim()
}

// accountRun is account.glsl on the CPU, for n cells.
func (t *Terrain) accountRun(sum *cellStats, first, n int, displace bool) {
	quantum := float32(t.Quantum)
	done := t.VectorCells(n)
	heights, accounted := t.Heights[first:][:n], t.accounted[first:][:n]
	wear, deposit := t.wear[first:][:n], t.deposit[first:][:n]
	if displace {
		water := t.Water[first:][:n]
		for x, height := range heights {
			water[x] = max(water[x]-float32(max(height-accounted[x], 0))*quantum, 0)
		}
	}
	if t.HeightsOnly {
		var net, moved int64
		for x, height := range heights {
			fall := accounted[x] - height
			net += int64(fall)
			moved += int64(max(fall, -fall))
		}
		sum.fall += (moved + net) / 2
		sum.rise += (moved - net) / 2
		copy(accounted, heights)
		return
	}
	if done > 0 {
		var run cellStats
		accountAVX2(&run, &heights[0], &accounted[0], &wear[0], &deposit[0], done, math.Float32bits(quantum))
		sum.add(&run)
	}
	for x := done; x < n; x++ {
		fall, rise := max(accounted[x]-heights[x], 0), max(heights[x]-accounted[x], 0)
		sum.fall += int64(fall)
		sum.rise += int64(rise)
		accounted[x] = heights[x]
		wear[x] += float32(fall) * quantum // exact, so fusing changes nothing
		deposit[x] += float32(rise) * quantum
	}
}

func (s *State) marginVolume() (volume int64) {
	if s.Edges != Open {
		return 0
	}
	for y := range s.Rows {
		row := s.Heights[s.Index(0, y):][:s.Columns]
		if y < margin || y >= margin+s.Height {
			volume += Sum(row)
		} else {
			volume += Sum(row[:margin]) + Sum(row[margin+s.Width:])
		}
	}
	return volume
}

// Sum adds cells up without overflow.
func Sum(cells []int32) (total int64) {
	for _, height := range cells {
		total += int64(height)
	}
	return total
}

// CopyHeights returns a copy of the heights, in main memory or on the device. It uses the array of accounted heights,
// so nothing may have changed since the last Account, and the copy lasts until the next.
func (t *Terrain) CopyHeights() ([]int32, gpu.Buffer) {
	if t.Device != nil {
		t.Device.Copy(t.Buffers.accounted, t.Buffers.Heights, t.Len())
		return nil, t.Buffers.accounted
	}
	t.Pool.Rows(t.Rows+2, t.Stride, func(_, from, to int) {
		copy(t.accounted[from*t.Stride:to*t.Stride], t.Heights[from*t.Stride:])
	})
	return t.accounted, 0
}
