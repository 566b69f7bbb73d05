// Starts Swagger UI. Its default validator is another site, so it is turned off.
const domNode = document.getElementById("documentation");
SwaggerUIBundle({ domNode, url: domNode.dataset.schemaUrl, validatorUrl: null, deepLinking: true });
