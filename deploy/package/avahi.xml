<?xml version="1.0" standalone="no"?>
<!DOCTYPE service-group SYSTEM "avahi-service.dtd">
<!-- Announces the page on the home network. Keep the port the same as http.listen in /etc/fridge/fridge.yaml. -->
<service-group>
  <name replace-wildcards="yes">Fridge on %h</name>
  <service>
    <type>_http._tcp</type>
    <port>8080</port>
    <txt-record>path=/</txt-record>
  </service>
</service-group>
