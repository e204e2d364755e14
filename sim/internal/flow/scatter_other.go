//go:build !amd64

package flow

const noAssembly = "only x86 has assembly that scatters"

func (*Network) scattersByHand() bool { return false }

func enqueueAll(*int32, *int32, int, *uint8, *uint8, int) int { panic(noAssembly) }
func passAllAmounts(*Amounts, *Batch, *Passed)                { panic(noAssembly) }
func passAllLoads(*int64, *Batch, *int64, *[8]int32)          { panic(noAssembly) }
