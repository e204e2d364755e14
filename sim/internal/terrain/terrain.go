package terrain

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/gpu"
)

// reliefBits sets the quantum: the first relief spans at most 2^26 units. Kernels add up four
// differences of height in an int32, which leaves room for the relief to grow eightfold.
const reliefBits = 26

// Machine is what a terrain is eroded with.
type Machine struct {
	Crew   *crew.Crew
	AVX2   bool
	Device gpu.Device // nil for the CPU back end
}

// State is the whole of a terrain at one moment, in main memory. Heights are fixed-point,
// so that sums of them are exact and do not depend on their order.
type State struct {
	Grid
	Heights []int32
	Lost    int64 // units of material that left the live cells

	before            []int32 // the heights when the turn began
	eroded, deposited int64   // in finished turns
	base              []int32 // the first height of each rim cell; never changed
	firstMargin       int64   // the first volume of the margin
}

// Terrain is a state on a machine. With a device, Buffers hold the truth and State is a stale copy.
type Terrain struct {
	State
	Machine
	Buffers Buffers
}

// NewState quantises a map of finite heights in metres, north row first.
func NewState(width, height int, metres []float32, cellSize float64, edges Edges) *State {
	low, high := float64(slices.Min(metres)), float64(slices.Max(metres))
	_, exponent := math.Frexp(max(high-low, cellSize/1024))
	s := &State{Grid: newGrid(width, height, edges)}
	s.CellSize, s.Quantum = cellSize, math.Ldexp(1, exponent-reliefBits)
	s.Datum = math.Round((low+high)/2/s.Quantum) * s.Quantum
	s.Heights = make([]int32, s.Len())
	for y := range height {
		row := s.mapRow(s.Heights, y)
		for x, value := range metres[y*width:][:width] {
			row[x] = int32(math.Round((float64(value) - s.Datum) / s.Quantum))
		}
	}
	if edges == Open {
		s.growMargin(int32(math.Round((low-s.Datum)/s.Quantum)), int32((high-low)/s.Quantum))
	}
	s.base = make([]int32, s.rimLen())
	for i := range s.base {
		s.base[i] = s.Heights[s.Index(s.rimCell(i))]
	}
	s.refreshRim()
	s.before, s.firstMargin = slices.Clone(s.Heights), s.marginVolume()
	return s
}

// Bytes is the memory that the state holds.
func (s *State) Bytes() int { return 4 * (len(s.Heights) + len(s.before) + len(s.base)) }

// Clone returns a copy that shares nothing that changes.
func (s *State) Clone() *State {
	c := *s
	c.Heights, c.before = slices.Clone(s.Heights), slices.Clone(s.before)
	return &c
}

// New puts a state, which it takes over, on a machine.
func New(state *State, machine Machine) *Terrain {
	t := &Terrain{State: *state, Machine: machine}
	if t.Device != nil {
		t.upload()
	}
	return t
}

// Sync brings State up to date with the device, if there is one.
func (t *Terrain) Sync() {
	if t.Device != nil {
		t.fetchHeights()
		t.fetchLedger()
	}
}

// Metres returns the map's heights, north row first.
func (t *Terrain) Metres() []float32 {
	t.fetchHeights()
	metres := make([]float32, t.Width*t.Height)
	t.Crew.Rows(t.Height, t.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row := metres[y*t.Width:][:t.Width]
			for x, units := range t.mapRow(t.Heights, y) {
				row[x] = float32(t.Datum + float64(units)*t.Quantum) // exact, so fusing changes nothing
			}
		}
	})
	return metres
}

// Relief is the map's highest point less its lowest, in units.
func (t *Terrain) Relief() int32 {
	t.fetchHeights()
	low, high := int32(math.MaxInt32), int32(math.MinInt32)
	for y := range t.Height {
		row := t.mapRow(t.Heights, y)
		low, high = min(low, slices.Min(row)), max(high, slices.Max(row))
	}
	return high - low
}

// Close frees the terrain's buffers.
func (t *Terrain) Close() {
	if t.Device != nil {
		t.Device.Free(t.Buffers.Heights, t.Buffers.Counters, t.Buffers.before, t.Buffers.base)
	}
}
