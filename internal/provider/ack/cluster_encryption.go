package ack

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/cloud/alibaba"
	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/reconcile"
	"cloudkube/clusters/internal/schema"
)

const (
	keyPath         = "encryption_provider_key"
	unencryptedPath = "disable_encryption"
)

func checkEncryption(desired jsondoc.Object) error {
	if desired[unencryptedPath] == true && jsondoc.Text(desired[keyPath]) != "" {
		return schema.OptionErrorf(unencryptedPath, "contradicts %s; take the key out to turn encryption off, or this option to keep it on", keyPath)
	}
	return nil
}

// resolveEncryption settles the key and the switch against each other. live is nil for a new cluster.
// An empty key never turns encryption off, because a variable that was not set gives that.
func (c *cluster) resolveEncryption(desired, live jsondoc.Object) error {
	key, liveKey := jsondoc.Text(desired[keyPath]), jsondoc.Text(live[keyPath])
	basic := live != nil && cmp.Or(jsondoc.Text(desired["cluster_spec"]), jsondoc.Text(live["cluster_spec"])) == basicSpec
	switch {
	case desired[unencryptedPath] == true:
		delete(desired, keyPath)
	case key == "" && liveKey == "" && desired[unencryptedPath] == false:
		return schema.OptionErrorf(keyPath, "is required, because %s is false and the cluster has no key", unencryptedPath)
	case key == "" && liveKey != "" && desired[keyPath] != nil:
		c.warn(keyPath + " is empty, so it is read as not set, and Secrets stay encrypted; " + unencryptedPath + ": true turns that off")
	case basic && key != "" && key != liveKey:
		delete(desired, unencryptedPath)
		c.ignore(desired, "is ignored, because only a Pro cluster encrypts Secrets; cluster_spec: "+firstPro+" makes it one", keyPath)
	}
	return nil
}

func (c *cluster) planEncryption(call schema.Call) reconcile.Step {
	call.Body[unencryptedPath] = call.Body[unencryptedPath] == true
	start := c.startWhenIdle(alibaba.UpdateEncryption.Request(call.Body, c.id))
	return c.lagging(call, func(ctx context.Context, requestID string) (*cloud.Operation, error) {
		operation, err := start(ctx, requestID)
		switch refusal, refused := errors.AsType[*cloud.Error](err); {
		case refused && refusal.Status == http.StatusConflict:
			refusal.Kind, refusal.Advice = cloud.Busy, "ACK takes one change of the encryption in five minutes"
		case refused && refusal.Code == "ForbiddenUpdateKMSState":
			refusal.Advice = "The caller also needs the role ops or admin in the cluster, which ali_cs_permission grants"
		}
		return operation, err
	})
}
