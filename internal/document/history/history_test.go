package history

import "testing"

func TestHistoryLeavesMostOfAShortMemoryForTheWork(t *testing.T) {
	for available, want := range map[int64]int{0: DefaultBudget, 64 << 30: DefaultBudget, 2 << 30: 512 << 20, 700 << 20: 128 << 20, 1: 16 << 20} {
		if got := BudgetFor(available); got != want {
			t.Errorf("%d bytes give a budget of %d, want %d", available, got, want)
		}
	}
}
