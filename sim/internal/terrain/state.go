package terrain

import (
	"math"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// reliefBits sets the quantum: the initial relief spans at most 2^26 units.
const reliefBits = 26

// State is the whole of a terrain at one moment, in main memory. Heights are fixed-point,
// so that sums of them are exact and do not depend on their order.
type State struct {
	Grid
	Heights []int32   // the top of the sediment; in the sea, its surface
	Bedrock []int32   // as of the last Record; Held in the sea and on a fixed border
	Water   []float32 // metres deep; nil until a process needs it
	Flow    []float32 // the area drained, in m² for each metre of width, summed over flowTurns
	Lost    int64     // units of material that left the live cells or reached the sea

	// Anchor is the large shape that a pyramid holds the level to, on a far coarser grid. It is nil without one.
	Anchor []float32

	Masks *Masks // nil if there are none, and no strata
	// unrestricted holds the masks that Restrict has set aside. It is nil unless there is a restriction.
	unrestricted *struct{ *Masks }
	// FullUplift is the uplift so far where it is full, in metres, if there are masks.
	// The strata rise with it, so it must go with the ground to another grid.
	FullUplift float64

	// Runoff is flow that is counted in integers, which drops can add in any order. Record moves it to Flow. It is nil
	// until it is needed.
	Runoff     []int32
	RunoffUnit float32

	// HeightsOnly says that nothing will read the wear, the deposit or the flow. Their arrays are there, but work on
	// them may be left out, and memory that is never touched costs nothing.
	HeightsOnly bool

	wear, deposit []float32 // metres, as of the last Account
	accounted     []int32   // the heights then
	risen         int32     // the uplift that Bedrock and accounted have not had yet
	ceiling       int64     // the highest that uplift can have taken any cell
	flowTurns     int
	totals
	CoarseGrid

	others map[*field.Field]*[]int32 // the fields that have no name here, as words
	owned  owned

	// These are shared between copies, and never changed in place unless they are owned.
	initialRim                      []int32   // the initial height of each rim cell
	heldMetres                      []float32 // the heights of the map's held cells; nil if it has none
	inheritedFlow, inheritedDeposit []float32 // a coarser level's, on its own grid
	Lakes                           LakeMap
	tilt                            tilt
}

// NewState quantises a map of finite heights in metres, north row first, which must not change afterwards.
// sea is -Inf if there is none. workers may be nil.
func NewState(width, height int, metres []float32, cellSize float64, edges Edges,
	sea float64, workers *pool.Pool) *State {
	if workers == nil {
		workers = pool.New(1)
	}
	span := grid.Map{Width: width, Height: height, Values: metres}.Range()
	t := &Terrain{Machine: Machine{Pool: workers}}
	t.State = emptyState(width, height, cellSize, edges, sea, span.Low, span.High)
	s := &t.State
	s.allocate(workers, refinedFields()...)
	workers.Rows(height, width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row := mapRow(&s.Grid, s.Heights, y)
			for x, value := range metres[y*width:][:width] {
				row[x] = s.Sea
				if value >= s.shore {
					row[x] = max(s.units(float64(value)), s.Sea+1)
				}
			}
		}
	})
	hasCoast := span.Low < float64(s.shore)
	if edges == Open {
		floor := s.Sea
		if !hasCoast {
			floor = max(s.units(span.Low), s.Sea+1)
		}
		s.growMargin(floor, int32((max(span.High, sea)-max(span.Low, sea))/s.Quantum))
	}
	if edges == Fixed || hasCoast {
		s.heldMetres = metres
	}
	s.initialRim = make([]int32, s.rimLen())
	t.keepInitialRim()
	s.refreshRim()
	bare := t.surfaces()
	Run(t, bareRockKernel, &bare, t.Live())
	t.holdRim()
	s.copyBedrockToRim()
	s.allocate(workers, remainingFields()...)
	t.beginAccounts()
	return s
}

// emptyState returns a state without arrays, whose units suit a range of metres.
func emptyState(width, height int, cellSize float64, edges Edges, sea, low, high float64) State {
	low, high = max(low, sea), max(high, sea)
	_, exponent := math.Frexp(max(high-low, cellSize/1024))
	s := State{Grid: *NewGrid(width, height, cellSize, edges)}
	s.seaLevel = sea
	s.setQuantum(math.Ldexp(1, exponent-reliefBits))
	s.Datum = math.Round((low+high)/2/s.Quantum) * s.Quantum
	s.placeSea()
	return s
}

// bareRock makes the land bare rock, and holds the sea.
//
//gully:kernel
func bareRock(s *surfaces, x, y int) {
	cell := s.grid.Index(x, y)
	bedrock := s.heights.At[cell]
	if bedrock <= s.grid.Sea {
		bedrock = Held
	}
	s.bedrock.At[cell] = bedrock
}
