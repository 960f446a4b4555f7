package released

import (
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"
)

const dummy = "ZHVtbXk=" // "dummy" in base64

var (
	clientKey  = regexp.MustCompile(`(client-key-data: )\S+`)
	expiryYear = regexp.MustCompile(`(expiry: ")\d{4}`)
)

// placeholders gives the values that differ from run to run and that the executable compares.
func (w *world) placeholders() map[string]string {
	values := map[string]string{"@EMULATOR@": w.url}
	if clusters := w.ACKClusters(); len(clusters) > 0 {
		id := as[string](clusters[0]["cluster_id"])
		values["@ACK_CLUSTER@"], values["@ACK_SECURITY_GROUP@"] = id, as[string](clusters[0]["security_group_id"])
		if pools := w.ACKNodePools(id); len(pools) > 0 {
			values["@ACK_POOL@"] = as[string](as[object](pools[0]["nodepool_info"])["nodepool_id"])
		}
	}
	return values
}

// freeze turns what the executable wrote into a fixture.
func (w *world) freeze(text string) string {
	w.t.Helper()
	require.NotContains(w.t, text, w.home)
	for placeholder, value := range w.placeholders() {
		require.NotEmpty(w.t, value, placeholder)
		text = strings.ReplaceAll(text, value, placeholder)
	}
	return clientKey.ReplaceAllString(text, "${1}"+dummy)
}

// thaw fits a fixture to this world. Of an expiry only the year moves, to a leap year, so that its format is still tested.
func (w *world) thaw(fixture string) string {
	for placeholder, value := range w.placeholders() {
		fixture = strings.ReplaceAll(fixture, placeholder, value)
	}
	return expiryYear.ReplaceAllString(fixture, "${1}2096")
}
