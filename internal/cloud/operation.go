package cloud

import "context"

// Operation is a write that the cloud carries out in the background.
type Operation struct {
	// ID is empty for work that goes on only as it is polled, such as a drain.
	ID string
	// Poll returns an error only if the poll itself failed. The operation's own failure is in Progress.
	Poll func(ctx context.Context) (Progress, error)
}

// Progress is the state of an Operation.
type Progress struct {
	Done    bool
	Failure error // set if it is done and has failed
	Detail  string
}

// OnSuccess returns the operation with a function that is called once it has succeeded. For a nil operation, that is now.
func (o *Operation) OnSuccess(done func()) *Operation {
	if o == nil {
		done()
		return nil
	}
	return &Operation{ID: o.ID, Poll: func(ctx context.Context) (Progress, error) {
		progress, err := o.Poll(ctx)
		if progress.Done && progress.Failure == nil {
			done()
		}
		return progress, err
	}}
}
