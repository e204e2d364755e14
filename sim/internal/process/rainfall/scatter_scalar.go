//go:build !amd64 && !arm64

package rainfall

const noAssembly = "this processor has no assembly for rainfall"

func countQuarters(*uint8, *int32, int)                 { panic(noAssembly) }
func erodeQuarters(*int32, *int32, int, *int32, *uint8) { panic(noAssembly) }
