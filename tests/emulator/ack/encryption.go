package ack

import (
	"cmp"
	"net/http"
	"time"

	"cloudkube/clusters/tests/emulator/aliapi"
	"cloudkube/clusters/tests/emulator/doc"
)

const (
	encryptionKey = "Capabilities.EncryptionKMSKeyId"
	// encryptionRest is how long after one change the next is refused.
	encryptionRest = 5 * time.Minute
)

func (c *cluster) setEncryption(key string, disabled bool) {
	c.setMeta(encryptionKey, key)
	c.setMeta("Capabilities.DisableEncryption", disabled)
}

func (s *Service) updateEncryption(r *request) (any, error) {
	c, disabled := r.cluster, doc.Bool(r.body, "disable_encryption")
	key := cmp.Or(doc.String(r.body, "kms_key_id"), doc.String(c.meta(), encryptionKey))
	if disabled { // A key that comes with the switch is ignored.
		key = doc.String(c.meta(), encryptionKey)
	}
	switch err := c.idle(); {
	case !s.holds(r.Principal, c.id, "ops"):
		return nil, aliapi.Error(http.StatusForbidden, "ForbiddenUpdateKMSState", "The caller lacks RBAC rights in cluster %s.", c.id)
	case err != nil:
		return nil, err
	case c.basic():
		return nil, aliapi.Invalid("Only a Pro cluster can encrypt its Secrets.")
	case key == "" && !disabled:
		return nil, missing("kms_key_id")
	case r.Now.Before(c.encryptionChanged.Add(encryptionRest)):
		return nil, aliapi.Error(http.StatusConflict, "Conflict", "Encryption was changed less than five minutes ago.")
	}
	t := &task{kind: "cluster_kms_update", clusterState: "updating"}
	t.apply = func() error {
		c.setEncryption(key, disabled)
		c.encryptionChanged = t.ended
		return nil
	}
	s.start(r, t)
	return noBody(), nil
}
