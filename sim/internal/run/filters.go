package run

func (r *Run) beforeFilter() {}
func (r *Run) afterFilter()  {}
