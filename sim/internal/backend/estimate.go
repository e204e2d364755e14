package backend

import (
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// Rough factors on the processes' costs, which are for one core with vector instructions.
const plainGoFactor, softwareGPUFactor, hardwareGPUFactor = 6, 30, 0.15

// usefulThreads is the most that make a run faster.
const usefulThreads = 8

// Estimate returns roughly the nanoseconds that a whole run takes, and the stage that takes most of them.
func (b *Backend) Estimate(s schedule.Schedule) (total float64, slowest *schedule.Stage) {
	var most float64
	for _, level := range s {
		for _, block := range level.Blocks {
			for i := range block.Members {
				stage := &block.Members[i]
				share := stage.Cost * float64(block.Repeats) * b.pace(stage, level.Grid)
				total += share
				if share > most {
					most, slowest = share, stage
				}
			}
		}
	}
	return total, slowest
}

// pace turns a stage's cost into nanoseconds on this machine.
func (b *Backend) pace(stage *schedule.Stage, grid *terrain.Grid) float64 {
	perThread := 1 / float64(min(b.Machine.Pool.Size(), usefulThreads))
	switch device := b.DeviceFor(stage, grid); {
	case stage.Process.HostOnly != "":
		return 1
	case device != nil && gpu.IsSoftware(device.Name()):
		return softwareGPUFactor * perThread
	case device != nil:
		return hardwareGPUFactor
	case !simd.On():
		return plainGoFactor * perThread
	}
	return perThread
}
