package terrain

import "github.com/gully/gully/internal/kernel"

// BeginFlowTurn counts a turn that adds to Flow, which is shown as the mean of such turns.
func (t *Terrain) BeginFlowTurn() {
	if t.flowTurns == 0 {
		t.prepareToAdd(t.Flow)
	}
	t.flowTurns++
}

// ClearFlow discards the flow of a state in main memory.
func (s *State) ClearFlow() {
	s.flowTurns = 0
	clear(s.Flow)
}

// Record brings Bedrock and Flow up to date. Processes call it at fixed points of their schedule,
// which spares their kernels the writes. What a cell loses and regains between two calls counts as unchanged.
func (t *Terrain) Record() {
	r := &recording{surfaces: t.surfaces(), risen: t.risen, runoffUnit: t.RunoffUnit}
	if t.RunoffUnit != 0 {
		r.runoff, r.flow = ArrayOf(t, t.Runoff, t.Buffers.Runoff), ArrayOf(t, t.Flow, t.Buffers.Flow)
	}
	if t.needsRecord() {
		Run(t, recordKernel, r, t.Live())
	} else {
		Run(t, lowerBedrockKernel, &r.surfaces, t.Live())
	}
	t.risen = 0
	t.refreshBedrockRim()
}

// needsRecord reports whether Record has more to do than to lower the bedrock.
func (s *State) needsRecord() bool { return s.risen != 0 || s.RunoffUnit != 0 }

type recording struct {
	surfaces
	risen      int32
	runoff     kernel.Array[int32] // empty if there is none to move to the flow
	flow       kernel.Array[float32]
	runoffUnit float32
}

//gully:kernel
func record(r *recording, x, y int) {
	cell := r.grid.Index(x, y)
	if r.risen != 0 && !r.isHeld(cell) {
		r.bedrock.At[cell] += r.risen
		r.accounted.At[cell] += r.risen
	}
	lowerBedrock(&r.surfaces, x, y)
	if len(r.runoff.At) > 0 {
		r.flow.At[cell] = addRunoff(r.flow.At[cell], r.runoff.At[cell], r.runoffUnit)
		r.runoff.At[cell] = 0
	}
}

// lowerBedrock takes away the rock that lies above the ground. Held is below any ground, so it stays.
//
//gully:kernel
func lowerBedrock(s *surfaces, x, y int) {
	cell := s.grid.Index(x, y)
	s.bedrock.At[cell] = min(s.bedrock.At[cell], s.heights.At[cell])
}

// addRunoff takes the runoff as unsigned, so that a count can use all its bits.
func addRunoff(flow float32, runoff int32, unit float32) float32 {
	return flow + float32(float32(uint32(runoff))*unit)
}
