---
discovery: gkeonprem/v1/gkeonprem-api.json
