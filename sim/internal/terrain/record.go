package terrain

import (
	"cmp"
	"math"
)

var recordKernel = NewKernel("record", glsl("record.glsl"))

// BeginFlowTurn counts a turn that adds to Flow, which is shown as the mean of such turns.
func (s *State) BeginFlowTurn() { s.flowTurns++ }

// ClearFlow discards the flow of a state in main memory.
func (s *State) ClearFlow() {
	s.flowTurns = 0
	clear(s.Flow)
}

// Record brings Bedrock and Flow up to date. Processes call it at fixed points of their schedule,
// which spares their kernels the writes. What a cell loses and regains between two calls counts as unchanged.
func (t *Terrain) Record() {
	if t.Device != nil {
		b := &t.Buffers
		t.Dispatch(recordKernel, t.Columns, t.Rows, t.Uniforms(), b.Bedrock,
			b.accounted, cmp.Or(b.Runoff, b.Flow), b.Flow)
	} else {
		t.SumRows(t.recordRow)
	}
	t.risen = 0
	t.refreshBedrockRim()
}

// recordRow is record.glsl on the CPU.
func (t *Terrain) recordRow(row int) int64 {
	heights, bedrock := t.Heights[row:][:t.Columns], t.Bedrock[row:][:t.Columns]
	done := t.VectorCells(t.Columns)
	if t.risen != 0 {
		for x, rock := range bedrock {
			if rock != Held {
				bedrock[x] += t.risen
				t.accounted[row+x] += t.risen
			}
		}
	}
	if done > 0 {
		lowerBedrockAVX2(&bedrock[0], &heights[0], done)
	}
	for x := done; x < len(heights); x++ {
		bedrock[x] = min(bedrock[x], heights[x])
	}
	if unit := t.RunoffUnit; unit != 0 {
		runoff, flow := t.Runoff[row:][:t.Columns], t.Flow[row:][:t.Columns]
		if done > 0 {
			drainRunoffAVX2(&flow[0], &runoff[0], done, math.Float32bits(unit))
		}
		for x := done; x < len(runoff); x++ {
			flow[x] += float32(float32(uint32(runoff[x])) * unit)
			runoff[x] = 0
		}
	}
	return 0
}
