package reconcile

import (
	"context"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/schema"
)

// Prediction is what a resource is now, and what it will be once its plan is applied.
type Prediction[R any] struct {
	Resource  R
	Now, Then Observation
	Changes   []schema.Change
}

// Predictor is a Resource whose changes affect how other resources are planned.
type Predictor interface {
	// Predict returns what a read will show after the changes, which are those that were planned last.
	// For a creation, observed holds the Preview.
	Predict(ctx context.Context, observed Observation, changes []schema.Change) (Observation, error)
}

type forecastKey struct{}

type forecast struct {
	predictions []Prediction[Resource] // one for each resource that has been planned
	atEnd       []func()
}

// WithForecast returns a context in which each job is planned against what the jobs before it will have made.
// It is for one Plan at a time, and never for Apply, which reads the cloud.
func WithForecast(ctx context.Context) context.Context {
	return context.WithValue(ctx, forecastKey{}, &forecast{})
}

func forecastOf(ctx context.Context) *forecast {
	f, _ := ctx.Value(forecastKey{}).(*forecast)
	return f
}

// Forecasting tells whether a stack is being planned, as opposed to applied.
func Forecasting(ctx context.Context) bool { return forecastOf(ctx) != nil }

// AfterForecast calls do once all jobs are planned, for a warning that depends on later ones. Without a forecast it calls it now.
func AfterForecast(ctx context.Context, do func()) {
	if f := forecastOf(ctx); f != nil {
		f.atEnd = append(f.atEnd, do)
		return
	}
	do()
}

// EndForecast makes the calls that AfterForecast has put off.
func EndForecast(ctx context.Context) {
	for _, do := range forecastOf(ctx).atEnd {
		do()
	}
}

// Predictions returns those about resources of the type R. Without a forecast there are none.
func Predictions[R any](ctx context.Context) []Prediction[R] {
	return lo.FilterMap(lo.FromPtr(forecastOf(ctx)).predictions, func(p Prediction[Resource], _ int) (Prediction[R], bool) {
		resource, ok := p.Resource.(R)
		return Prediction[R]{resource, p.Now, p.Then, p.Changes}, ok
	})
}

// PredictionOf returns the Prediction about one resource.
func PredictionOf[R any](ctx context.Context, matches func(R) bool) (Prediction[R], bool) {
	return lo.Find(Predictions[R](ctx), func(p Prediction[R]) bool { return matches(p.Resource) })
}

// ForParts returns the observation that a resource's parts are planned against. They are deleted before their owner.
func (p Prediction[R]) ForParts() Observation {
	return lo.Ternary(p.Then.Phase == Absent, p.Now, p.Then)
}

// extendForecast adds a planned resource to the forecast, and plans the deletions that it defers.
func (r *Reconciler) extendForecast(ctx context.Context, t *targetState) error {
	f := forecastOf(ctx)
	if f == nil {
		return nil
	}
	changes := lo.Reject(t.work.changes, func(c schema.Change, _ int) bool { return t.defers(c) })
	then, err := t.predictAfter(ctx, changes)
	if err == nil && t.DefersDeletions {
		err = planner{t, r.options}.planDeferred(ctx, then)
	}
	if err == nil && len(t.deferred.steps) > 0 {
		changes = append(changes, t.deferred.steps[0].Changes...)
		then, err = t.predictAfter(ctx, changes)
	}
	if err == nil {
		f.predictions = append(f.predictions, Prediction[Resource]{Unwrap(t.Resource), t.observed, then, changes})
	}
	return err
}

func (t *targetState) predictAfter(ctx context.Context, changes []schema.Change) (Observation, error) {
	if predictor, ok := t.Resource.(Predictor); ok && t.State == StatePresent && len(changes) > 0 {
		return predictor.Predict(ctx, t.expected(), changes)
	}
	return t.expected(), nil
}
