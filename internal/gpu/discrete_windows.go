package gpu

/*
// On a machine with two GPUs, the drivers of NVIDIA and AMD give the discrete one to a program that exports these.
// The user's choice under Settings > Display > Graphics overrides them.
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) unsigned long AmdPowerXpressRequestHighPerformance = 1;
*/
import "C"
