package jobs

// slot is what a runner can do to a Slot of any type.
type slot interface {
	expire()
	dropResult()
	status() Status
}

// Revoked signals that a server may want the results' memory back. DropIfRevoked says for sure.
func (r *Runner) Revoked() <-chan struct{} { return r.revoked }

// DropIfRevoked drops the slots' results if no job is running and a server wants their memory back, and
// reports whether it did. The next Want computes them again. The lab calls it whenever its screen is up to date.
func (r *Runner) DropIfRevoked() bool {
	if r.Busy() || !r.lease.Revoked() {
		return false
	}
	for _, s := range r.slots {
		s.dropResult()
	}
	r.lease.Clear()
	return true
}

// Expire has each slot do its work again at the next Want, since what it reads has changed.
func (r *Runner) Expire() {
	for _, s := range r.slots {
		s.expire()
	}
}

func (s *Slot[Q, R]) expire() {
	s.Stop()
	if s.job != nil {
		s.job.expired = true
	}
}

func (s *Slot[Q, R]) dropResult() {
	if !s.Small {
		s.work, s.Result = nil, nil
	}
}
