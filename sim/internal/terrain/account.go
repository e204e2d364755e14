package terrain

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// Account calls Record, and enters what has changed since the last Account in the ledger and in the maps of wear and
// deposit. With keepWater the depths stay as they are. Otherwise a deposit displaces the water that it was laid in.
func (t *Terrain) Account(keepWater bool) {
	t.RefreshRim()
	if t.needsRecord() {
		t.Record()
	}
	a := &accounting{surfaces: t.surfaces(), quantum: float32(t.Quantum)}
	if t.Water != nil && !keepWater {
		a.water = ArrayOf(t, t.Water, t.Buffers.Water)
		Run(t, displaceWaterKernel, a, t.Live())
	}
	if t.Has(field.Ice) {
		Run(t, displaceIceKernel, &accounting{surfaces: a.surfaces, quantum: a.quantum, ice: t.Array(field.Ice)}, t.Live())
	}
	if !t.HeightsOnly {
		a.wear, a.deposit = ArrayOf(t, t.wear, t.Buffers.wear), ArrayOf(t, t.deposit, t.Buffers.deposit)
	}
	t.enter(runCounting(t, accountKernel, a, t.Live(), t.counter(erodedCounter), t.counter(depositedCounter)))
	t.refreshBedrockRim()
}

// accountCell enters the change of one cell of the map. There must be no uplift to record.
func (s *State) accountCell(x, y int) {
	a := accounting{
		surfaces: s.hostSurfaces(), quantum: float32(s.Quantum),
		wear: kernel.InMemory(s.wear), deposit: kernel.InMemory(s.deposit),
	}
	s.enter(account(&a, x+s.inset, y+s.inset))
}

func (s *State) enter(c changes) {
	s.eroded += int64(c.fall)
	s.deposited += int64(c.rise)
}

type accounting struct {
	surfaces
	wear, deposit kernel.Array[float32] // empty if nothing will read them
	water, ice    kernel.Array[float32]
	quantum       float32
}

// changes are how far the map's cells have gone down and up, in units.
type changes struct{ fall, rise kernel.Sum }

// split turns a net fall into a fall and a rise, of which one is 0.
func split(net int32) (fall, rise int32) {
	fall = max(net, 0)
	return fall, fall - net
}

// change is 0 in the margin, which the ledger sees only as a whole.
func (a *accounting) change(x, y int) (fall, rise int32) {
	cell := a.grid.Index(x, y)
	net, _ := a.grid.byMargin(x, y, a.accounted.At[cell]-a.heights.At[cell])
	return split(net)
}

// account can leave out a cell that has kept its height, as the bedrock is never above the accounted one.
//
//gully:kernel
func account(a *accounting, x, y int) changes {
	cell := a.grid.Index(x, y)
	height := a.heights.At[cell]
	var fall, rise int32
	if kernel.Clustered(height != a.accounted.At[cell]) {
		fall, rise = a.change(x, y)
		lowerBedrock(&a.surfaces, x, y)
		a.accounted.At[cell] = height
		if len(a.wear.At) > 0 {
			a.wear.At[cell] += float32(float32(fall) * a.quantum)
			a.deposit.At[cell] += float32(float32(rise) * a.quantum)
		}
	}
	return changes{kernel.Sum(fall), kernel.Sum(rise)}
}

// displaceWater is no part of account, which would then need too many storage blocks on a large map.
//
//gully:kernel
func displaceWater(a *accounting, x, y int) {
	cell := a.grid.Index(x, y)
	_, rise := a.change(x, y)
	a.water.At[cell] = portable.Greatest(a.water.At[cell]-float32(float32(rise)*a.quantum), 0)
}

// displaceIce keeps its surface where it is, whatever has happened to the ground beneath.
//
//gully:kernel
func displaceIce(a *accounting, x, y int) {
	cell := a.grid.Index(x, y)
	if depth := a.ice.At[cell]; depth > 0 {
		fall := float32(float32(a.accounted.At[cell]-a.heights.At[cell]) * a.quantum)
		a.ice.At[cell] = portable.Greatest(depth+portable.Least(fall, depth), 0)
	}
}

// CopyHeights returns a copy of the heights, in main memory or on the device. Nothing may have changed since the last
// Account, and the copy lasts until the next. It is the array of accounted heights, which lacks only the rim.
func (t *Terrain) CopyHeights() ([]int32, gpu.Buffer) {
	if t.Device != nil {
		t.Device.Copy(t.Buffers.accounted, t.Buffers.Heights, t.Len())
		return nil, t.Buffers.accounted
	}
	t.besideLiveCells(func(from, to int) { copy(t.accounted[from:to], t.Heights[from:to]) })
	return t.accounted, 0
}
