package terrain

import (
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/pool"
)

// Machine is what a terrain is eroded with.
type Machine struct {
	Pool   *pool.Pool
	Device gpu.Device // nil for the CPU back end
}

// Terrain is a state on a machine. With a device, Buffers are current and State's arrays are stale copies. A level that
// began on the device has no arrays until Sync.
type Terrain struct {
	State
	Machine
	Buffers Buffers
}

// New puts a state, which it takes over, on a machine.
func New(state *State, machine Machine) *Terrain {
	t := &Terrain{State: *state, Machine: machine}
	t.Device = nil
	t.MoveTo(machine.Device)
	return t
}

// MoveTo takes the terrain to a device, or to main memory if that is nil.
func (t *Terrain) MoveTo(device gpu.Device) {
	if device == t.Device {
		return
	}
	t.Sync()
	t.Close()
	t.Device = device
	if device != nil {
		t.uploadAll()
	}
}

// OnHost runs a job that reads or changes State, wherever the terrain is. It is slow with a device, and renews Buffers.
func (t *Terrain) OnHost(job func()) {
	device := t.Device
	t.MoveTo(nil)
	job()
	t.MoveTo(device)
}

// HeightsOnHost is OnHost for a job that needs only the heights, the masks and which cells are held. It changes no more
// than the heights and Lost, and reports whether it has. Only those cross the bus.
func (t *Terrain) HeightsOnHost(job func(host *Terrain) (changed bool)) {
	if t.Device == nil {
		job(t)
		return
	}
	t.syncCounters()
	host := &Terrain{State: t.State, Machine: Machine{Pool: t.Pool}}
	host.Heights, host.Bedrock = make([]int32, t.Len()), make([]int32, t.Len())
	host.initialRim = make([]int32, t.rimLen())
	t.Download(t.Buffers.Heights, host.Heights)
	t.Download(t.Buffers.initialRim, host.initialRim)
	if t.HasSea() || t.Edges == Fixed {
		t.Download(t.Buffers.Bedrock, host.Bedrock)
	}
	if job(host) {
		t.Device.Write(t.Buffers.Heights, host.Heights)
		t.Lost = host.Lost
		t.uploadCounters()
	}
}
