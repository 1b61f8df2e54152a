openapi: 3.0.3
info:
  title: Rushcart API
  version: '1'
paths:
  /api/v1/address/:
    get:
      operationId: address_retrieve
      description: The customer's saved address. An order has it only if you send
        it with the order.
      tags:
      - address
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Address'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    put:
      operationId: address_update
      tags:
      - address
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AddressRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Address'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: address_destroy
      tags:
      - address
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/brands/:
    get:
      operationId: brands_list
      description: Brands that have a published product, the most liked first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - brands
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBrandList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/cart/:
    get:
      operationId: cart_retrieve
      description: The cart at today's prices. A line that went bad has an error code
        in `problem`.
      tags:
      - cart
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cart'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/cart/checkout/:
    post:
      operationId: cart_checkout_create
      description: Order what is in the cart, and empty it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      tags:
      - cart
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CartCheckoutRequest'
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/cart/lines/{variant}/:
    put:
      operationId: cart_lines_update
      description: Set a line's quantity. Stock is checked but not held.
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - cart
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QuantityRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cart'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: cart_lines_destroy
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - cart
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cart'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/coupons/:
    get:
      operationId: coupons_list
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - coupons
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedOwnCouponList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/coupons/{code}/claim/:
    post:
      operationId: coupons_claim_create
      description: First come, first served, and one a customer.
      parameters:
      - in: path
        name: code
        schema:
          type: string
        required: true
      tags:
      - coupons
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnCoupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/early-access/{product}/:
    post:
      operationId: early_access_create
      description: Get early access with its code. A wrong one is `forbidden`, and
        guesses are limited.
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      tags:
      - early-access
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EarlyAccessCodeRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EarlyAccess'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/guests/:
    post:
      operationId: guests_create
      description: Become a guest, who can fill a cart and order with an `email`.
      tags:
      - guests
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Guest'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/likes/:
    get:
      operationId: likes_list
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - likes
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedLikeList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/likes/{target}/{id}/:
    put:
      operationId: likes_update
      description: Either may be repeated.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: target
        schema:
          type: string
          enum:
          - brand
          - product
        required: true
      tags:
      - likes
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Liked'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: likes_destroy
      description: Either may be repeated.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: target
        schema:
          type: string
          enum:
          - brand
          - product
        required: true
      tags:
      - likes
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Liked'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/:
    get:
      operationId: orders_list
      description: A retry is answered even when its sender is over the request rate.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedOrderList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: orders_create
      description: Place an order, holding its stock until `expires_at`.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OrderToPlaceRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/:
    get:
      operationId: orders_retrieve
      description: Besides its customer's token, the key of the order's private link
        is a bearer token here.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: orders_partial_update
      description: Change the address, until packing. Only an unpaid order is priced
        again.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedOrderAddressRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/cancel/:
    post:
      operationId: orders_cancel_create
      description: Cancel, refunding a paid order.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/pay/:
    post:
      operationId: orders_pay_create
      description: Pay. After a 202, send the buyer to any `redirect_url`, and poll
        the order.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PayRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Order'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/returns/:
    get:
      operationId: orders_returns_list
      description: Besides its customer's token, the key of the order's private link
        is a bearer token here.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - orders
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReturnList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: orders_returns_create
      description: Ask to return shipped units, for a refund or for another variant.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReturnRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/{id}/returns/quote/:
    post:
      operationId: orders_returns_quote_create
      description: What this return would refund. Asks for nothing.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReturnToQuoteRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReturnQuote'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/delivery/:
    post:
      operationId: orders_delivery_create
      description: What this order needs, and the methods that can take it to its
        address, with prices.
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewOrderRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/orders/quote/:
    post:
      operationId: orders_quote_create
      description: What this order would cost. Holds nothing.
      tags:
      - orders
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewOrderRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Quote'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/products/:
    get:
      operationId: products_list
      description: Published products. `available` and `like_count` may be up to 2
        s old.
      parameters:
      - in: query
        name: brand
        schema:
          type: string
          maxLength: 255
        description: A name or an id.
      - in: query
        name: category
        schema:
          type: string
          maxLength: 255
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: handle
        schema:
          type: string
          maxLength: 255
      - in: query
        name: ordering
        schema:
          enum:
          - -created_at
          - price
          - -price
          - -like_count
          type: string
          minLength: 1
        description: |-
          * `-created_at` - -created_at
          * `price` - price
          * `-price` - -price
          * `-like_count` - -like_count
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: search
        schema:
          type: string
          maxLength: 200
        description: Every word must be in the title, description, brand, tags or
          a SKU.
      tags:
      - products
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedProductList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/products/{id}/:
    get:
      operationId: products_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - products
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Product'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/proof-of-work/{action}/:
    get:
      operationId: proof_of_work_retrieve
      description: A new challenge for `join`, `enter` or `signup`. 404 if that action
        needs none.
      parameters:
      - in: path
        name: action
        schema:
          type: string
        required: true
      tags:
      - proof-of-work
      security:
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Challenge'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/:
    get:
      operationId: raffles_list
      description: The newest first.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: product
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      tags:
      - raffles
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRaffleList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/{id}/:
    get:
      operationId: raffles_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/{id}/entry/:
    get:
      operationId: raffles_entry_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RaffleEntry'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    put:
      operationId: raffles_entry_update
      description: Enter for one unit. Entering again replaces the details, and keeps
        the ticket.
      parameters:
      - in: header
        name: Proof-Of-Work
        schema:
          type: string
        description: A solved challenge, if the shop asks for proof of work here.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EnterRaffleRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RaffleEntry'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: raffles_entry_destroy
      description: Withdraw, while entries are open.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - raffles
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/raffles/{id}/tickets/:
    get:
      operationId: raffles_tickets_list
      description: Every ticket of the draw, the best first. Before the draw it answers
        `wrong_state`.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - raffles
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTicketList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/shipping-methods/:
    get:
      operationId: shipping_methods_list
      parameters:
      - in: query
        name: country
        schema:
          type: string
          minLength: 2
          maxLength: 2
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - shipping-methods
      security:
      - bearer: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedShippingMethodList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/coupons/:
    get:
      operationId: staff_coupons_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCouponList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_coupons_create
      description: Give either `amount_off` or `percent_off`.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CouponRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/coupons/{code}/:
    get:
      operationId: staff_coupons_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: code
        schema:
          type: string
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_coupons_partial_update
      description: Change how many may be claimed.
      parameters:
      - in: path
        name: code
        schema:
          type: string
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCouponQuantityRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coupon'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/:
    get:
      operationId: staff_orders_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: status
        schema:
          enum:
          - pending
          - paid
          - packing
          - shipped
          - cancelled
          - expired
          type: string
          minLength: 1
        description: |-
          * `pending` - Pending
          * `paid` - Paid
          * `packing` - Packing
          * `shipped` - Shipped
          * `cancelled` - Cancelled
          * `expired` - Expired
      - in: query
        name: updated_since
        schema:
          type: string
          format: date-time
        description: Orders changed at or after this time, the oldest change first.
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffOrderList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/:
    get:
      operationId: staff_orders_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_orders_partial_update
      description: Change the address of a paid order, until it is shipped.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedStaffAddressRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/cancel/:
    post:
      operationId: staff_orders_cancel_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/cancellations/:
    post:
      operationId: staff_orders_cancellations_create
      description: Cancel some unshipped units. They are refunded, and go back on
        sale.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCancellationRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/pack/:
    post:
      operationId: staff_orders_pack_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/refunds/:
    post:
      operationId: staff_orders_refunds_create
      description: Refund any amount up to what is left. `refunds` says whether the
        gateway has done so.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRefundRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/replacements/:
    post:
      operationId: staff_orders_replacements_create
      description: Send goods for free, outside limits and sale rules. The answer
        is the new order.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReplacementRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/returns/:
    post:
      operationId: staff_orders_returns_create
      description: Open a return for the customer, even after the return window has
        closed.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReturnRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/returns/quote/:
    post:
      operationId: staff_orders_returns_quote_create
      description: What this return would refund. Opens nothing.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReturnToQuoteRequest'
        required: true
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReturnQuote'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/ship/:
    post:
      operationId: staff_orders_ship_create
      description: Send all the units that remain, in one parcel.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ShipRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/shipments/:
    post:
      operationId: staff_orders_shipments_create
      description: Send some units in a parcel. The order is `packing` until its last
        unit goes.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewShipmentRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/shipments/{shipment}/:
    patch:
      operationId: staff_orders_shipments_partial_update
      description: Correct a parcel's carrier or tracking number. What is left empty
        stays as it is.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: shipment
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedShipRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/orders/{id}/swaps/:
    post:
      operationId: staff_orders_swaps_create
      description: Give an unshipped line another variant of its product, at the price
        that was paid.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSwapRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffOrder'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/:
    get:
      operationId: staff_products_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: query
        name: brand
        schema:
          type: string
          maxLength: 255
        description: A name or an id.
      - in: query
        name: category
        schema:
          type: string
          maxLength: 255
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: handle
        schema:
          type: string
          maxLength: 255
      - in: query
        name: ordering
        schema:
          enum:
          - -created_at
          - price
          - -price
          - -like_count
          type: string
          minLength: 1
        description: |-
          * `-created_at` - -created_at
          * `price` - price
          * `-price` - -price
          * `-like_count` - -like_count
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: search
        schema:
          type: string
          maxLength: 200
        description: Every word must be in the title, description, brand, tags or
          a SKU.
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedStaffProductList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_products_create
      description: Make a product, published unless told otherwise.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewProductRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffProduct'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/:
    get:
      operationId: staff_products_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffProduct'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_products_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedProductChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffProduct'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/early-access/:
    post:
      operationId: staff_products_early_access_create
      description: Let some customers order before the sale opens. It replaces any
        earlier terms.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewEarlyAccessRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StaffEarlyAccess'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/products/{id}/variants/:
    post:
      operationId: staff_products_variants_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewVariantRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Variant'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/:
    get:
      operationId: staff_raffles_list
      description: The newest first, with the raffles of draft products.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: product
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRaffleList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_raffles_create
      description: Until the raffle is finished, ordinary orders for its product get
        `not_on_sale`.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRaffleRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/{id}/:
    get:
      operationId: staff_raffles_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_raffles_partial_update
      description: After the draw only `pay_within_seconds` can change, for offers
        not yet made.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRaffleTimesRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/raffles/{id}/call-off/:
    post:
      operationId: staff_raffles_call_off_create
      description: Only before the draw. Every entry loses, and the product goes back
        to ordinary sale.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Raffle'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/returns/:
    get:
      operationId: staff_returns_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: status
        schema:
          enum:
          - requested
          - approved
          - rejected
          type: string
          minLength: 1
        description: |-
          * `requested` - Requested
          * `approved` - Approved
          * `rejected` - Rejected
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReturnList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/returns/{id}/approve/:
    post:
      operationId: staff_returns_approve_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ApproveRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/returns/{id}/reject/:
    post:
      operationId: staff_returns_reject_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Return'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/shipping-methods/:
    get:
      operationId: staff_shipping_methods_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedShippingMethodList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_shipping_methods_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewShippingMethodRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShippingMethod'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/shipping-methods/{id}/:
    get:
      operationId: staff_shipping_methods_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShippingMethod'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_shipping_methods_partial_update
      description: A list that is sent replaces the one that the method had.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedShippingMethodChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ShippingMethod'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: staff_shipping_methods_destroy
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/stock/{variant}/:
    get:
      operationId: staff_stock_retrieve
      description: Never cached. 404 for a variant that is not counted.
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stock'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/stock/{variant}/adjustments/:
    post:
      operationId: staff_stock_adjustments_create
      description: Add or take away units. Those that are held or sold cannot be taken.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
          minLength: 1
          maxLength: 257
        description: Up to 255 characters, bare or quoted. Send the same key when
          you retry.
        required: true
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AdjustmentRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stock'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Stock'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/tax-rates/:
    get:
      operationId: staff_tax_rates_list
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTaxRateList'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: staff_tax_rates_create
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewTaxRateRequest'
        required: true
      security:
      - bearer: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaxRate'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/tax-rates/{id}/:
    get:
      operationId: staff_tax_rates_retrieve
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaxRate'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    patch:
      operationId: staff_tax_rates_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedTaxRateChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaxRate'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: staff_tax_rates_destroy
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/staff/variants/{id}/:
    patch:
      operationId: staff_variants_partial_update
      description: For staff who hold a Django permission that `permissions` names
        for the method.
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - staff
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedVariantChangeRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Variant'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/waiting-room/{product}/:
    get:
      operationId: waiting_room_retrieve
      description: Where the customer stands. Cheap enough to ask every few seconds.
      parameters:
      - in: path
        name: product
        schema:
          type: integer
        required: true
      - in: query
        name: ticket
        schema:
          type: string
        description: The last one that you were given. It restores a place that was
          lost.
      tags:
      - waiting-room
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Standing'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    post:
      operationId: waiting_room_create
      description: Take a place in the queue. Joining again keeps it.
      parameters:
      - in: header
        name: Proof-Of-Work
        schema:
          type: string
        description: A solved challenge, if the shop asks for proof of work here.
      - in: path
        name: product
        schema:
          type: integer
        required: true
      - in: query
        name: ticket
        schema:
          type: string
        description: The last one that you were given. It restores a place that was
          lost.
      tags:
      - waiting-room
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Standing'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
  /api/v1/waitlist/{variant}/:
    get:
      operationId: waitlist_retrieve
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - waitlist
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WaitlistPlace'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    put:
      operationId: waitlist_update
      description: Wait for one unit of a variant that is gone. Joining again keeps
        the place.
      parameters:
      - in: header
        name: Proof-Of-Work
        schema:
          type: string
        description: A solved challenge, if the shop asks for proof of work here.
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - waitlist
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JoinWaitlistRequest'
      security:
      - bearer: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WaitlistPlace'
          description: ''
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
    delete:
      operationId: waitlist_destroy
      description: Leave. An offer that is open is cancelled.
      parameters:
      - in: path
        name: variant
        schema:
          type: integer
        required: true
      tags:
      - waitlist
      security:
      - bearer: []
      responses:
        '204':
          description: No response body
        4XX:
          $ref: '#/components/responses/Problem'
        '503':
          $ref: '#/components/responses/Problem'
components:
  schemas:
    Address:
      type: object
      properties:
        name:
          type: string
          maxLength: 200
        line1:
          type: string
          maxLength: 200
        line2:
          type: string
          nullable: true
          maxLength: 200
        city:
          type: string
          description: May be empty or left out where the country has none.
          maxLength: 100
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_code:
          type: string
          nullable: true
          maxLength: 20
        country:
          type: string
          maxLength: 2
          minLength: 2
        phone:
          type: string
          nullable: true
          maxLength: 40
      required:
      - city
      - country
      - line1
      - name
    AddressRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
        line1:
          type: string
          minLength: 1
          maxLength: 200
        line2:
          type: string
          nullable: true
          maxLength: 200
        city:
          type: string
          minLength: 1
          description: May be empty or left out where the country has none.
          maxLength: 100
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_code:
          type: string
          nullable: true
          maxLength: 20
        country:
          type: string
          minLength: 2
          maxLength: 2
        phone:
          type: string
          nullable: true
          maxLength: 40
      required:
      - city
      - country
      - line1
      - name
    AdjustmentRequest:
      type: object
      properties:
        delta:
          type: integer
          maximum: 1000000000000
          minimum: -1000000000000
          format: int64
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - delta
      - reason
    ApproveRequest:
      type: object
      properties:
        restock:
          type: boolean
          default: false
    Brand:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 255
        like_count:
          type: integer
          readOnly: true
      required:
      - id
      - like_count
      - name
    BuyersEnum:
      enum:
      - anyone
      - account
      - verified
      type: string
      description: |-
        * `anyone` - Anyone, guests too
        * `account` - Customers with an account
        * `verified` - Accounts with a verified email address
    CandidateStatus:
      enum:
      - waiting
      - offered
      - bought
      - lapsed
      - lost
      type: string
      description: |-
        * `waiting` - Waiting
        * `offered` - Offered
        * `bought` - Bought
        * `lapsed` - Lapsed
        * `lost` - Lost
    Cart:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/CartLine'
        total:
          type: integer
        currency:
          type: string
          readOnly: true
      required:
      - currency
      - lines
      - total
    CartCheckoutRequest:
      type: object
      properties:
        email:
          type: string
          format: email
          minLength: 1
          description: Required of a guest, and ignored otherwise.
          maxLength: 254
        coupon:
          type: string
          nullable: true
          maxLength: 64
        expected_total:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        note:
          type: string
          nullable: true
          maxLength: 1000
        metadata:
          type: object
          additionalProperties: {}
          nullable: true
          description: Your own facts, as an object of up to 4096 bytes.
        expected_lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
          description: What the buyer was shown. A cart that holds anything else is
            refused.
    CartLine:
      type: object
      properties:
        variant:
          type: integer
        product:
          type: integer
        title:
          type: string
        options:
          type: string
        quantity:
          type: integer
        unit_price:
          type: integer
        problem:
          type: string
          nullable: true
      required:
      - options
      - problem
      - product
      - quantity
      - title
      - unit_price
      - variant
    Challenge:
      type: object
      properties:
        parameters:
          type: object
          additionalProperties: {}
          description: In the format of ALTCHA version 2.
        signature:
          type: string
      required:
      - parameters
      - signature
    Coupon:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        code:
          type: string
          pattern: ^[\w-]+$
          maxLength: 64
        amount_off:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        percent_off:
          type: number
          format: double
          maximum: 1000
          minimum: 0
          exclusiveMaximum: true
          nullable: true
        min_subtotal:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        starts_at:
          type: string
          format: date-time
          nullable: true
        ends_at:
          type: string
          format: date-time
          nullable: true
        issued:
          type: integer
          readOnly: true
      required:
      - code
      - issued
    CouponRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        code:
          type: string
          minLength: 1
          pattern: ^[\w-]+$
          maxLength: 64
        amount_off:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        percent_off:
          type: number
          format: double
          maximum: 1000
          minimum: 0
          exclusiveMaximum: true
          nullable: true
        min_subtotal:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        starts_at:
          type: string
          format: date-time
          nullable: true
        ends_at:
          type: string
          format: date-time
          nullable: true
      required:
      - code
    CouponStatus:
      enum:
      - available
      - used
      - expired
      type: string
      description: |-
        * `available` - available
        * `used` - used
        * `expired` - expired
    Delivery:
      type: object
      properties:
        needs_address:
          type: boolean
        needs_shipping_method:
          type: boolean
        shipping_methods:
          type: array
          items:
            $ref: '#/components/schemas/ShippingOption'
      required:
      - needs_address
      - needs_shipping_method
      - shipping_methods
    EarlyAccess:
      type: object
      properties:
        product:
          type: integer
        starts_at:
          type: string
          format: date-time
      required:
      - product
      - starts_at
    EarlyAccessCodeRequest:
      type: object
      properties:
        code:
          type: string
          minLength: 1
          maxLength: 255
      required:
      - code
    EnterRaffleRequest:
      type: object
      properties:
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - variant
    Guest:
      type: object
      properties:
        token:
          type: string
          description: A bearer token. It ends after 30 days without use.
      required:
      - token
    Image:
      type: object
      properties:
        url:
          type: string
          maxLength: 2000
        alt:
          type: string
          title: Description
          maxLength: 512
      required:
      - url
    JoinWaitlistRequest:
      type: object
      properties:
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
    Like:
      type: object
      properties:
        target_type:
          $ref: '#/components/schemas/TargetTypeEnum'
        target_id:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        name:
          type: string
        created_at:
          type: string
          format: date-time
      required:
      - name
      - target_id
      - target_type
    Liked:
      type: object
      properties:
        liked:
          type: boolean
        like_count:
          type: integer
      required:
      - like_count
      - liked
    LimitByEnum:
      enum:
      - email
      - phone
      - address
      type: string
      description: |-
        * `email` - Mailbox
        * `phone` - Phone number
        * `address` - Address
    LineRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - quantity
      - variant
    LineUnitsRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - line
      - quantity
    NewCancellationRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineUnitsRequest'
        reason:
          type: string
          default: ''
          maxLength: 500
      required:
      - lines
    NewEarlyAccessRequest:
      type: object
      properties:
        starts_at:
          type: string
          format: date-time
        emails:
          type: array
          items:
            type: string
          description: Up to 10,000 addresses. One text may hold many.
        past_buyers:
          type: boolean
        code:
          type: string
          maxLength: 64
        units:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
      required:
      - starts_at
    NewImageRequest:
      type: object
      properties:
        url:
          type: string
          format: uri
          minLength: 1
          maxLength: 2000
        alt:
          type: string
          maxLength: 512
      required:
      - url
    NewOrderRequest:
      type: object
      properties:
        coupon:
          type: string
          nullable: true
          maxLength: 64
        expected_total:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        note:
          type: string
          nullable: true
          maxLength: 1000
        metadata:
          type: object
          additionalProperties: {}
          nullable: true
          description: Your own facts, as an object of up to 4096 bytes.
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
      required:
      - lines
    NewProductRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 255
        handle:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[-\w]+$
        description:
          type: string
          maxLength: 500000
        brand:
          type: string
          nullable: true
          description: A name. A new one makes the brand.
          maxLength: 255
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          maxLength: 10000
        images:
          type: array
          items:
            $ref: '#/components/schemas/NewImageRequest'
        status:
          $ref: '#/components/schemas/ProductStatus'
        published:
          type: boolean
          description: Short for a status.
        paused:
          type: boolean
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        buyers:
          nullable: true
          description: |-
            Null for the default.

            * `anyone` - Anyone, guests too
            * `account` - Customers with an account
            * `verified` - Accounts with a verified email address
          oneOf:
          - $ref: '#/components/schemas/BuyersEnum'
          - $ref: '#/components/schemas/NullEnum'
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          description: Accounts that share one of these count as one person.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        waitlist:
          type: boolean
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        variants:
          type: array
          items:
            $ref: '#/components/schemas/NewVariantRequest'
      required:
      - title
      - variants
    NewRaffleRequest:
      type: object
      properties:
        entries_open_at:
          type: string
          format: date-time
          description: A new raffle opens now without it.
        entries_close_at:
          type: string
          format: date-time
        pay_within_seconds:
          type: integer
          minimum: 1
        product:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - entries_close_at
      - pay_within_seconds
      - product
    NewRefundRequest:
      type: object
      properties:
        amount:
          type: integer
          maximum: 9007199254740991
          minimum: 1
          format: int64
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - amount
      - reason
    NewReplacementRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
        reason:
          type: string
          minLength: 1
          maxLength: 500
      required:
      - lines
      - reason
    NewReturnRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnedUnitsRequest'
        reason:
          type: string
          default: ''
          maxLength: 500
      required:
      - lines
    NewShipmentRequest:
      type: object
      properties:
        carrier:
          type: string
          nullable: true
          maxLength: 50
        tracking_number:
          type: string
          nullable: true
          maxLength: 100
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineUnitsRequest'
      required:
      - lines
    NewShippingMethodRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          description: Not used while there are weight bands.
        countries:
          type: array
          items:
            type: string
            minLength: 2
            maxLength: 2
          maxItems: 300
        free_above:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        weight_bands:
          type: array
          items:
            $ref: '#/components/schemas/WeightBandRequest'
        surcharges:
          type: array
          items:
            $ref: '#/components/schemas/SurchargeRequest'
      required:
      - name
      - price
    NewSwapRequest:
      type: object
      properties:
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        variant:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      required:
      - line
      - variant
    NewTaxRateRequest:
      type: object
      properties:
        country:
          type: string
          minLength: 2
          maxLength: 2
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_prefix:
          type: string
          nullable: true
          maxLength: 20
        percent:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,3})?$
        included:
          type: boolean
        on_shipping:
          type: boolean
      required:
      - country
      - percent
    NewVariantRequest:
      type: object
      properties:
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
        compare_at_price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        sku:
          type: string
          maxLength: 255
        barcode:
          type: string
          maxLength: 255
        options:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 255
        weight_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        image_url:
          oneOf:
          - type: string
            format: uri
            maxLength: 2000
          - type: string
            maxLength: 0
        stock:
          type: integer
          maximum: 1000000000000
          minimum: 0
          format: int64
          nullable: true
          description: Null for not counted.
      required:
      - price
      - stock
    NullEnum:
      enum:
      - null
    Order:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        request_id:
          type: string
          maxLength: 255
        status:
          $ref: '#/components/schemas/OrderStatus'
        currency:
          type: string
          maxLength: 3
        lines:
          type: array
          items:
            $ref: '#/components/schemas/OrderLine'
        subtotal:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        shipping:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax_included:
          type: boolean
        coupon:
          type: string
        shipping_method_name:
          type: string
          title: Shipping method
          maxLength: 100
        refunded:
          type: integer
        address:
          allOf:
          - $ref: '#/components/schemas/Address'
          nullable: true
        tracking_number:
          type: string
          maxLength: 100
        payments:
          type: array
          items:
            $ref: '#/components/schemas/Payment'
        refunds:
          type: array
          items:
            $ref: '#/components/schemas/Refund'
        redirect_url:
          type: string
          nullable: true
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
        note:
          type: string
        metadata:
          type: object
          additionalProperties: {}
        origin:
          type: string
          description: '`raffle`, `waitlist`, `reship` or `exchange` if the shop made
            it, or else empty.'
        needs_address:
          type: boolean
          description: It cannot be paid until it has one.
        shipments:
          type: array
          items:
            $ref: '#/components/schemas/Shipment'
          readOnly: true
      required:
      - address
      - coupon
      - currency
      - expires_at
      - id
      - lines
      - metadata
      - needs_address
      - origin
      - payments
      - redirect_url
      - refunded
      - refunds
      - request_id
      - shipments
      - subtotal
      - total
    OrderLine:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        variant:
          type: integer
        title:
          type: string
          maxLength: 255
        options:
          type: string
        sku:
          type: string
          maxLength: 255
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        unit_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        ships_on:
          type: string
          format: date
          nullable: true
        shipped_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        cancelled_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        returned_quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
      required:
      - id
      - options
      - quantity
      - title
      - total
      - unit_price
      - variant
    OrderStatus:
      enum:
      - pending
      - paid
      - packing
      - shipped
      - cancelled
      - expired
      type: string
      description: |-
        * `pending` - Pending
        * `paid` - Paid
        * `packing` - Packing
        * `shipped` - Shipped
        * `cancelled` - Cancelled
        * `expired` - Expired
    OrderToPlaceRequest:
      type: object
      properties:
        email:
          type: string
          format: email
          minLength: 1
          description: Required of a guest, and ignored otherwise.
          maxLength: 254
        coupon:
          type: string
          nullable: true
          maxLength: 64
        expected_total:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        address:
          allOf:
          - $ref: '#/components/schemas/AddressRequest'
          nullable: true
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        note:
          type: string
          nullable: true
          maxLength: 1000
        metadata:
          type: object
          additionalProperties: {}
          nullable: true
          description: Your own facts, as an object of up to 4096 bytes.
        lines:
          type: array
          items:
            $ref: '#/components/schemas/LineRequest'
      required:
      - lines
    OwnCoupon:
      type: object
      properties:
        code:
          type: string
        status:
          allOf:
          - $ref: '#/components/schemas/CouponStatus'
          default: available
        amount_off:
          type: integer
          nullable: true
        percent_off:
          type: number
          format: double
          nullable: true
        min_subtotal:
          type: integer
          nullable: true
        ends_at:
          type: string
          format: date-time
          nullable: true
      required:
      - amount_off
      - code
      - ends_at
      - min_subtotal
      - percent_off
    PaginatedBrandList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Brand'
    PaginatedCouponList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Coupon'
    PaginatedLikeList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Like'
    PaginatedOrderList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Order'
    PaginatedOwnCouponList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/OwnCoupon'
    PaginatedProductList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Product'
    PaginatedRaffleList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Raffle'
    PaginatedReturnList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Return'
    PaginatedShippingMethodList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/ShippingMethod'
    PaginatedStaffOrderList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffOrder'
    PaginatedStaffProductList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/StaffProduct'
    PaginatedTaxRateList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/TaxRate'
    PaginatedTicketList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Ticket'
    PatchedCouponQuantityRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
    PatchedOrderAddressRequest:
      type: object
      properties:
        address:
          $ref: '#/components/schemas/AddressRequest'
        shipping_method:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
    PatchedProductChangeRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 255
        handle:
          type: string
          minLength: 1
          maxLength: 255
          pattern: ^[-\w]+$
        description:
          type: string
          maxLength: 500000
        brand:
          type: string
          nullable: true
          description: A name. A new one makes the brand.
          maxLength: 255
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          maxLength: 10000
        images:
          type: array
          items:
            $ref: '#/components/schemas/NewImageRequest'
        status:
          $ref: '#/components/schemas/ProductStatus'
        published:
          type: boolean
          description: Short for a status.
        paused:
          type: boolean
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        buyers:
          nullable: true
          description: |-
            Null for the default.

            * `anyone` - Anyone, guests too
            * `account` - Customers with an account
            * `verified` - Accounts with a verified email address
          oneOf:
          - $ref: '#/components/schemas/BuyersEnum'
          - $ref: '#/components/schemas/NullEnum'
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          description: Accounts that share one of these count as one person.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
        waitlist:
          type: boolean
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
    PatchedRaffleTimesRequest:
      type: object
      properties:
        entries_open_at:
          type: string
          format: date-time
          description: A new raffle opens now without it.
        entries_close_at:
          type: string
          format: date-time
        pay_within_seconds:
          type: integer
          minimum: 1
    PatchedShipRequest:
      type: object
      properties:
        carrier:
          type: string
          nullable: true
          maxLength: 50
        tracking_number:
          type: string
          nullable: true
          maxLength: 100
    PatchedShippingMethodChangeRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          description: Not used while there are weight bands.
        countries:
          type: array
          items:
            type: string
            minLength: 2
            maxLength: 2
          maxItems: 300
        free_above:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        weight_bands:
          type: array
          items:
            $ref: '#/components/schemas/WeightBandRequest'
        surcharges:
          type: array
          items:
            $ref: '#/components/schemas/SurchargeRequest'
    PatchedStaffAddressRequest:
      type: object
      properties:
        address:
          $ref: '#/components/schemas/AddressRequest'
        keep_total:
          type: boolean
          default: false
          description: Accept an address whose shipping or tax would differ.
    PatchedTaxRateChangeRequest:
      type: object
      properties:
        country:
          type: string
          minLength: 2
          maxLength: 2
        region:
          type: string
          nullable: true
          maxLength: 100
        postal_prefix:
          type: string
          nullable: true
          maxLength: 20
        percent:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,3})?$
        included:
          type: boolean
        on_shipping:
          type: boolean
    PatchedVariantChangeRequest:
      type: object
      properties:
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
        compare_at_price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
          nullable: true
        sku:
          type: string
          maxLength: 255
        barcode:
          type: string
          maxLength: 255
        options:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 255
        weight_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        image_url:
          oneOf:
          - type: string
            format: uri
            maxLength: 2000
          - type: string
            maxLength: 0
    PayRequest:
      type: object
      description: Describes the sandbox's body. Other gateways read their own keys.
      properties:
        token:
          type: string
          minLength: 1
    Payment:
      type: object
      properties:
        id:
          type: string
          format: uuid
          readOnly: true
        status:
          $ref: '#/components/schemas/TransferStatus'
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        failure_reason:
          type: string
        created_at:
          type: string
          format: date-time
      required:
      - amount
      - id
    Product:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        handle:
          type: string
        title:
          type: string
          maxLength: 255
        description:
          type: string
          description: Sanitised HTML.
        brand:
          allOf:
          - $ref: '#/components/schemas/Brand'
          nullable: true
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          description: Separated by commas.
        like_count:
          type: integer
          readOnly: true
        currency:
          type: string
          readOnly: true
        option_names:
          type: array
          items:
            type: string
        variants:
          type: array
          items:
            $ref: '#/components/schemas/Variant'
        images:
          type: array
          items:
            $ref: '#/components/schemas/Image'
        sale_state:
          allOf:
          - $ref: '#/components/schemas/SaleStateEnum'
          readOnly: true
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Units over all variants and orders, unpaid ones too.
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Turns the waiting room on, letting this many through.
        buyers:
          allOf:
          - $ref: '#/components/schemas/BuyersEnum'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          title: Count as one person
          description: Accounts that share one of these have one limit, and one raffle
            entry.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Units over all variants in one order.
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          title: Abandoned holds before a wait
          description: Someone who leaves this many orders unpaid must wait before
            the next.
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: That wait, in seconds
        waitlist:
          type: boolean
          description: People may wait for a size that is gone. Units that come back
            go to them.
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: Seconds to pay for a waitlist's offer
      required:
      - brand
      - buyers
      - created_at
      - currency
      - description
      - handle
      - id
      - images
      - like_count
      - option_names
      - sale_state
      - title
      - variants
    ProductStatus:
      enum:
      - draft
      - published
      - archived
      type: string
      description: |-
        * `draft` - Draft
        * `published` - Published
        * `archived` - Archived
    QuantityRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
      required:
      - quantity
    Quote:
      type: object
      properties:
        currency:
          type: string
          maxLength: 3
        lines:
          type: array
          items:
            $ref: '#/components/schemas/QuoteLine'
        subtotal:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        shipping:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax_included:
          type: boolean
        coupon:
          type: string
        shipping_method_name:
          type: string
          title: Shipping method
          maxLength: 100
      required:
      - coupon
      - currency
      - lines
      - subtotal
      - total
    QuoteLine:
      type: object
      properties:
        variant:
          type: integer
        title:
          type: string
          maxLength: 255
        options:
          type: string
        sku:
          type: string
          maxLength: 255
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        unit_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        taxable:
          type: boolean
        requires_shipping:
          type: boolean
        ships_on:
          type: string
          format: date
          nullable: true
      required:
      - options
      - quantity
      - title
      - total
      - unit_price
      - variant
    Raffle:
      type: object
      description: The public and staff see the same.
      properties:
        id:
          type: integer
        product:
          type: integer
        status:
          $ref: '#/components/schemas/RaffleStatus'
        called_off:
          type: boolean
        entries:
          type: integer
        entries_open_at:
          type: string
          format: date-time
        entries_close_at:
          type: string
          format: date-time
        pay_within_seconds:
          type: integer
        drawn_at:
          type: string
          format: date-time
          nullable: true
        commitment:
          type: string
          description: The SHA-256 of the seed's text, in hex.
        seed:
          type: string
          nullable: true
          description: Null for everyone until the draw.
      required:
      - called_off
      - commitment
      - drawn_at
      - entries
      - entries_close_at
      - entries_open_at
      - id
      - pay_within_seconds
      - product
      - seed
      - status
    RaffleEntry:
      type: object
      properties:
        variant:
          type: integer
        status:
          $ref: '#/components/schemas/CandidateStatus'
        order:
          type: integer
          nullable: true
          description: The order to pay, once a unit is offered.
        ticket:
          type: string
        rank:
          type: integer
          nullable: true
          description: From 1, over all sizes. Null until the draw.
      required:
      - order
      - rank
      - status
      - ticket
      - variant
    RaffleStatus:
      enum:
      - upcoming
      - open
      - drawn
      - finished
      type: string
      description: |-
        * `upcoming` - Upcoming
        * `open` - Open
        * `drawn` - Drawn
        * `finished` - Finished
    Refund:
      type: object
      properties:
        id:
          type: string
          format: uuid
          readOnly: true
        status:
          $ref: '#/components/schemas/TransferStatus'
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        created_at:
          type: string
          format: date-time
      required:
      - amount
      - id
    Return:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        order:
          type: integer
        status:
          $ref: '#/components/schemas/ReturnStatus'
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        reason:
          type: string
          maxLength: 500
        restocked:
          type: boolean
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnLine'
        created_at:
          type: string
          format: date-time
        exchange_order:
          type: integer
          nullable: true
          description: The free order that sends what was asked for instead, once
            it is approved.
      required:
      - amount
      - exchange_order
      - id
      - lines
      - order
    ReturnLine:
      type: object
      properties:
        line:
          type: integer
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
        amount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        exchange_for:
          type: integer
          nullable: true
      required:
      - amount
      - line
      - quantity
    ReturnQuote:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnLine'
        amount:
          type: integer
          description: What was paid for the units to be refunded.
        refund:
          type: integer
          description: The same, or what is left to refund if less.
        currency:
          type: string
      required:
      - amount
      - currency
      - lines
      - refund
    ReturnStatus:
      enum:
      - requested
      - approved
      - rejected
      type: string
      description: |-
        * `requested` - Requested
        * `approved` - Approved
        * `rejected` - Rejected
    ReturnToQuoteRequest:
      type: object
      properties:
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ReturnedUnitsRequest'
      required:
      - lines
    ReturnedUnitsRequest:
      type: object
      properties:
        quantity:
          type: integer
          maximum: 1000000
          minimum: 1
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        exchange_for:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
          description: A variant of the same product, to be sent instead of a refund.
      required:
      - line
      - quantity
    SaleStateEnum:
      enum:
      - unpublished
      - upcoming
      - open
      - paused
      - ended
      - raffle
      type: string
      description: |-
        * `unpublished` - unpublished
        * `upcoming` - upcoming
        * `open` - open
        * `paused` - paused
        * `ended` - ended
        * `raffle` - raffle
    ShipRequest:
      type: object
      properties:
        carrier:
          type: string
          nullable: true
          maxLength: 50
        tracking_number:
          type: string
          nullable: true
          maxLength: 100
    Shipment:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        lines:
          type: array
          items:
            $ref: '#/components/schemas/ShipmentLine'
        carrier:
          type: string
          maxLength: 50
        tracking_number:
          type: string
          maxLength: 100
        tracking_url:
          type: string
          description: Empty without a number, or for a carrier that is not listed.
        created_at:
          type: string
          format: date-time
      required:
      - id
      - lines
      - tracking_url
    ShipmentLine:
      type: object
      properties:
        line:
          type: integer
        quantity:
          type: integer
          maximum: 2147483647
          minimum: 0
      required:
      - line
      - quantity
    ShippingMethod:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 100
        countries:
          type: array
          items:
            type: string
            maxLength: 2
          description: Leave empty to ship everywhere.
        price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        free_above:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          description: Free from this subtotal, after any discount.
        weight_bands:
          type: array
          items:
            $ref: '#/components/schemas/WeightBand'
        surcharges:
          type: array
          items:
            $ref: '#/components/schemas/Surcharge'
      required:
      - id
      - name
      - price
      - surcharges
      - weight_bands
    ShippingOption:
      type: object
      properties:
        id:
          type: integer
          description: Send it as the order's `shipping_method`.
        name:
          type: string
        price:
          type: integer
      required:
      - id
      - name
      - price
    StaffEarlyAccess:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        product:
          type: integer
        starts_at:
          type: string
          format: date-time
        emails:
          type: array
          items:
            type: string
            maxLength: 254
        past_buyers:
          type: boolean
          description: Invites every account with a paid order.
        code:
          type: string
          description: Letter case does not matter. Changing it shuts out those who
            typed it.
          maxLength: 64
        units:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          title: Cap on units
          description: The most that early buyers may order between them, over all
            variants.
      required:
      - id
      - product
      - starts_at
    StaffOrder:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        request_id:
          type: string
          maxLength: 255
        status:
          $ref: '#/components/schemas/OrderStatus'
        currency:
          type: string
          maxLength: 3
        lines:
          type: array
          items:
            $ref: '#/components/schemas/OrderLine'
        subtotal:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        discount:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        shipping:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        tax_included:
          type: boolean
        coupon:
          type: string
        shipping_method_name:
          type: string
          title: Shipping method
          maxLength: 100
        refunded:
          type: integer
        address:
          allOf:
          - $ref: '#/components/schemas/Address'
          nullable: true
        tracking_number:
          type: string
          maxLength: 100
        payments:
          type: array
          items:
            $ref: '#/components/schemas/Payment'
        refunds:
          type: array
          items:
            $ref: '#/components/schemas/Refund'
        redirect_url:
          type: string
          nullable: true
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
        note:
          type: string
        metadata:
          type: object
          additionalProperties: {}
        origin:
          type: string
          description: '`raffle`, `waitlist`, `reship` or `exchange` if the shop made
            it, or else empty.'
        needs_address:
          type: boolean
          description: It cannot be paid until it has one.
        shipments:
          type: array
          items:
            $ref: '#/components/schemas/Shipment'
          readOnly: true
        customer:
          type: integer
          nullable: true
        email:
          type: string
          format: email
          maxLength: 254
        returns:
          type: array
          items:
            $ref: '#/components/schemas/Return'
        timeline:
          type: array
          items:
            $ref: '#/components/schemas/TimelineEntry'
        address_problems:
          type: object
          additionalProperties:
            type: string
          readOnly: true
          description: By field, what the country's post would not accept. Empty for
            a usable address.
        flag:
          type: string
          description: '`refunded_outside` or `disputed`: do not ship. Else empty.'
        replaces:
          type: integer
          nullable: true
          readOnly: true
          description: The order whose lost or exchanged goods this one replaces.
        replacements:
          type: array
          items:
            type: integer
          readOnly: true
          description: The free orders that replace goods of this one.
      required:
      - address
      - address_problems
      - coupon
      - currency
      - email
      - expires_at
      - flag
      - id
      - lines
      - metadata
      - needs_address
      - origin
      - payments
      - redirect_url
      - refunded
      - refunds
      - replacements
      - replaces
      - request_id
      - returns
      - shipments
      - subtotal
      - timeline
      - total
    StaffProduct:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        handle:
          type: string
        title:
          type: string
          maxLength: 255
        description:
          type: string
          description: HTML as it was stored, not sanitised.
        brand:
          allOf:
          - $ref: '#/components/schemas/Brand'
          nullable: true
        category:
          type: string
          maxLength: 255
        tags:
          type: string
          description: Separated by commas.
        like_count:
          type: integer
          readOnly: true
        currency:
          type: string
          readOnly: true
        option_names:
          type: array
          items:
            type: string
        variants:
          type: array
          items:
            $ref: '#/components/schemas/Variant'
        images:
          type: array
          items:
            $ref: '#/components/schemas/Image'
        sale_state:
          allOf:
          - $ref: '#/components/schemas/SaleStateEnum'
          readOnly: true
        sale_starts_at:
          type: string
          format: date-time
          nullable: true
        sale_ends_at:
          type: string
          format: date-time
          nullable: true
        limit_per_customer:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Units over all variants and orders, unpaid ones too.
        admit_per_minute:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Turns the waiting room on, letting this many through.
        buyers:
          allOf:
          - $ref: '#/components/schemas/BuyersEnum'
          readOnly: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        limit_by:
          type: array
          items:
            $ref: '#/components/schemas/LimitByEnum'
          title: Count as one person
          description: Accounts that share one of these have one limit, and one raffle
            entry.
        limit_per_order:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          description: Units over all variants in one order.
        max_abandoned_holds:
          type: integer
          maximum: 2147483647
          minimum: 1
          nullable: true
          title: Abandoned holds before a wait
          description: Someone who leaves this many orders unpaid must wait before
            the next.
        abandoned_wait_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: That wait, in seconds
        waitlist:
          type: boolean
          description: People may wait for a size that is gone. Units that come back
            go to them.
        offer_seconds:
          type: integer
          maximum: 2592000
          minimum: 1
          title: Seconds to pay for a waitlist's offer
        status:
          $ref: '#/components/schemas/ProductStatus'
        published:
          type: boolean
        paused:
          type: boolean
          description: Refuses new orders until unticked.
      required:
      - brand
      - buyers
      - created_at
      - currency
      - description
      - handle
      - id
      - images
      - like_count
      - option_names
      - published
      - sale_state
      - title
      - variants
    Standing:
      type: object
      properties:
        admitted:
          type: boolean
        position:
          type: integer
          nullable: true
          description: 1 is next. 0 once admitted. Null when not in the queue.
        admitted_until:
          type: string
          format: date-time
          nullable: true
        supply:
          $ref: '#/components/schemas/SupplyEnum'
        state:
          $ref: '#/components/schemas/StateEnum'
        sale:
          type: string
          description: upcoming, open, paused or ended.
        wait_seconds:
          type: integer
          nullable: true
          description: An estimate. Null when not waiting, and during a pause.
        poll_seconds:
          type: number
          format: double
          description: When to ask again.
        ticket:
          type: string
          nullable: true
          description: Null when not waiting.
      required:
      - admitted
      - admitted_until
      - poll_seconds
      - position
      - sale
      - state
      - supply
      - ticket
      - wait_seconds
    StateEnum:
      enum:
      - none
      - waiting
      - admitted
      - used
      - lapsed
      type: string
      description: |-
        * `none` - None
        * `waiting` - Waiting
        * `admitted` - Admitted
        * `used` - Used
        * `lapsed` - Lapsed
    Stock:
      type: object
      properties:
        total:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        reserved:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        sold:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Includes what has been shipped.
        shipped:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        available:
          type: integer
        on_shelf:
          type: integer
      required:
      - available
      - on_shelf
    SupplyEnum:
      enum:
      - available
      - all_held
      - sold_out
      type: string
      description: |-
        * `available` - In stock
        * `all_held` - All held, may come back
        * `sold_out` - Sold out
    Surcharge:
      type: object
      properties:
        country:
          type: string
          maxLength: 2
          minLength: 2
        postal_from:
          type: string
          maxLength: 20
        postal_to:
          type: string
          maxLength: 20
        amount:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - amount
      - country
      - postal_from
      - postal_to
    SurchargeRequest:
      type: object
      properties:
        country:
          type: string
          minLength: 2
          maxLength: 2
        postal_from:
          type: string
          minLength: 1
          maxLength: 20
        postal_to:
          type: string
          minLength: 1
          maxLength: 20
        amount:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - amount
      - country
      - postal_from
      - postal_to
    TargetTypeEnum:
      enum:
      - product
      - brand
      type: string
      description: |-
        * `product` - Product
        * `brand` - Brand
    TaxRate:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        country:
          type: string
          maxLength: 2
        region:
          type: string
          default: ''
          title: State or region
          description: Such as NY or New York. Leave empty for the whole country.
          maxLength: 100
        postal_prefix:
          type: string
          default: ''
          title: Postal codes that start with
          description: Such as 100 for 10001 and 10002. Leave empty for every postal
            code.
          maxLength: 20
        percent:
          type: string
          format: decimal
          pattern: ^-?\d{0,3}(?:\.\d{0,3})?$
        included:
          type: boolean
          title: Included in prices
          description: Otherwise it is added at checkout.
        on_shipping:
          type: boolean
          title: Also on shipping
          description: Otherwise only the goods are taxed.
      required:
      - country
      - id
      - percent
    Ticket:
      type: object
      properties:
        ticket:
          type: string
        variant:
          type: integer
      required:
      - ticket
      - variant
    TimelineEntry:
      type: object
      properties:
        created_at:
          type: string
          format: date-time
        actor:
          type: string
          maxLength: 254
        text:
          type: string
      required:
      - actor
      - text
    TransferStatus:
      enum:
      - processing
      - succeeded
      - failed
      type: string
      description: |-
        * `processing` - Processing
        * `succeeded` - Succeeded
        * `failed` - Failed
    Variant:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        sku:
          type: string
          maxLength: 255
        options:
          type: object
          additionalProperties:
            type: string
        price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        available:
          type: integer
          nullable: true
          description: Null when not counted.
        compare_at_price:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
        barcode:
          type: string
          maxLength: 255
        weight_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Weight in grams
        image_url:
          type: string
          maxLength: 2000
        taxable:
          type: boolean
          title: Charge tax
        requires_shipping:
          type: boolean
          title: Needs shipping
          description: Untick for a ticket or a download.
      required:
      - available
      - id
      - options
      - price
    WaitlistPlace:
      type: object
      properties:
        variant:
          type: integer
        status:
          $ref: '#/components/schemas/CandidateStatus'
        order:
          type: integer
          nullable: true
          description: The order to pay, once a unit is offered.
        position:
          type: integer
          nullable: true
          readOnly: true
          description: 1 is next. Null unless `waiting`.
      required:
      - order
      - position
      - status
      - variant
    WeightBand:
      type: object
      properties:
        up_to_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - price
      - up_to_grams
    WeightBandRequest:
      type: object
      properties:
        up_to_grams:
          type: integer
          maximum: 2147483647
          minimum: 0
        price:
          type: integer
          maximum: 9007199254740991
          minimum: 0
          format: int64
      required:
      - price
      - up_to_grams
    Problem:
      type: object
      description: RFC 9457. Branch on `code`, and tolerate new codes and members.
      required:
      - type
      - title
      - status
      - code
      - detail
      properties:
        type:
          type: string
        title:
          type: string
        code:
          type: string
        detail:
          type: string
        status:
          type: integer
        errors:
          type: object
          description: 'With `invalid`: messages by field.'
          additionalProperties:
            type: array
            items:
              type: string
        lines:
          type: array
          description: With `out_of_stock`.
          items:
            type: object
            properties:
              variant:
                type: integer
              requested:
                type: integer
              available:
                type: integer
        total:
          type: integer
          description: With `price_changed`.
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: An access token or API key.
  responses:
    Problem:
      description: A refusal.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
