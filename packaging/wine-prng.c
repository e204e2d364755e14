// Go's runtime takes its random numbers from bcryptprimitives.dll, which Windows 10 has and Wine 8 lacks.
// scripts/check-release builds this stand-in into its own Wine folder. No release file has it.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
