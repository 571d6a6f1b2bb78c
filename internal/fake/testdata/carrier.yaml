openapi: 3.0.3
info: {title: Carrier, version: 2}
servers: [{url: "https://api.carrier.test/v2"}]
paths:
  /shipments:
    post:
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [reference], properties: {reference: {type: string}}}
      responses:
        200: {$ref: "#/components/responses/Shipment"}
    get:
      responses:
        200:
          description: A page
          content:
            application/json:
              schema:
                properties:
                  shipments: {type: array, items: {$ref: "#/components/schemas/Shipment"}}
                  total: {type: integer}
                  next_cursor: {type: string}
  /shipments/{shipmentId}:
    get: &shipment {responses: {200: {$ref: "#/components/responses/Shipment"}}}
    patch: *shipment
    delete: {responses: {204: {description: Gone}}}
  /shipments/{shipmentId}/cancel:
    post: *shipment
  /pickups:
    post: {responses: {201: {$ref: "#/components/responses/Pickup"}}}
components:
  responses:
    Shipment:
      description: A shipment
      content: {application/json: {schema: {$ref: "#/components/schemas/Shipment"}}}
  schemas:
    Shipment:
      type: object
      required: [shipmentId, reference, price, label]
      properties:
        shipmentId: {type: integer}
        reference: {type: string}
        weight: {type: integer}
        price: {type: number, minimum: 5}
        label: {type: object, required: [url], properties: {url: {type: string, format: uri}}}
